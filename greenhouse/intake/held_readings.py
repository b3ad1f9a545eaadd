"""Moves what imported tables hold into the readings, and out again. What is there first is never replaced."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any

import sqlalchemy as sa

from greenhouse.readings import rollups
from greenhouse.readings.rollups import Points
from greenhouse.store import schema
from greenhouse.store.import_schema import imported_readings, imported_series
from greenhouse.store.schema import devices, readings, samples, series
from greenhouse.store.statements import insert, insert_new

_held = imported_readings.c


def restore_imported(connection: sa.Connection, device: str) -> None:
    """For when a device's readings were wiped and derived again from its samples, which lack these."""
    for held in held_series(connection, imported_series.c.device == device):
        connection.execute(imported_readings.update().where(_held.series_id == held.id).values(in_use=False))
        put_to_use(connection, held)


def held_series(connection: sa.Connection, *which: Any) -> list[Any]:
    """Rows of `imported_series`, oldest first."""
    return list(connection.execute(imported_series.select().where(*which).order_by(imported_series.c.id)))


def hold(connection: sa.Connection, held: Any, points: Points, written: Sequence[float | None]) -> Points:
    """Keeps what was written at each of these moments, and fills those at which the sensor has no reading.

    Gives the readings that the others have.
    """
    taken = rollups.add_points(connection, _series_for(connection, held), points)
    own_times = sa.select(samples.c.time).where(samples.c.device == held.device)
    sampled = set(connection.scalars(own_times.where(samples.c.time.between(min(points), max(points)))))
    # SQLite's driver takes several times as long over True as over 1.
    faults = [1 if value is None else 0 for value in points.values()]
    in_use = [0 if time in taken else 1 for time in points]
    beside_sample = [1 if time in sampled and time not in taken else 0 for time in points]
    insert_new(
        connection,
        imported_readings,
        list(zip(repeat(held.id), points, written, faults, in_use, beside_sample)),
    )
    return taken


def put_to_use(connection: sa.Connection, held: Any) -> None:
    """Fills the moments at which the sensor no longer has a reading."""
    same_moment = readings.c.series_id == _series_for(connection, held), readings.c.time == _held.time
    free = imported_readings.delete().where(_held.series_id == held.id, ~sa.exists().where(*same_moment))
    if rows := connection.execute(free.returning(_held.time, _held.value, _held.fault)).all():
        points = {time: None if fault else value for time, value, fault in rows}
        hold(connection, held, points, [row.value for row in rows])


def stored_points(connection: sa.Connection, device: str, sensor: str, start: int, end: int) -> Points:
    query = sa.select(readings.c.time, readings.c.value).join_from(series, readings)
    query = query.where(
        series.c.device == device, series.c.sensor == sensor, readings.c.time.between(start, end)
    )
    return dict(connection.execute(query).all())


def withdraw(connection: sa.Connection, held: Any) -> int:
    """Gives the number of readings that are gone. Those that a rig or another file also brought stay."""
    series_id = _series_for(connection, held)
    own = _held.series_id == held.id
    size = sa.select(sa.func.count()).where(readings.c.series_id == series_id)
    before = connection.execute(size).scalar_one()
    only_here = sa.select(_held.time).where(own, _held.in_use, _held.beside_sample | ~_sampled(held.device))
    connection.execute(
        readings.delete().where(readings.c.series_id == series_id, readings.c.time.in_(only_here))
    )
    _refresh(connection, series_id, held)
    connection.execute(imported_readings.delete().where(own))
    connection.execute(imported_series.delete().where(imported_series.c.id == held.id))
    same_sensor = imported_series.c.device == held.device, imported_series.c.sensor == held.sensor
    for other in held_series(connection, *same_sensor):
        put_to_use(connection, other)
    after = connection.execute(size).scalar_one()
    if not after:
        connection.execute(schema.rollups.delete().where(schema.rollups.c.series_id == series_id))
        connection.execute(series.delete().where(series.c.id == series_id))
        unused = ~sa.exists().where(series.c.device == held.device)
        connection.execute(devices.delete().where(devices.c.key == held.device, unused))
    return before - after


def _series_for(connection: sa.Connection, held: Any) -> int:
    device = insert(connection, devices).values(key=held.device, interval_seconds=held.interval_seconds)
    connection.execute(device.on_conflict_do_nothing())
    name = {"device": held.device, "sensor": held.sensor}
    connection.execute(insert(connection, series).values(**name, kind=held.kind).on_conflict_do_nothing())
    series_id: int = connection.execute(sa.select(series.c.id).filter_by(**name)).scalar_one()
    return series_id


def _sampled(device: str) -> sa.Exists:
    return sa.exists().where(samples.c.device == device, samples.c.time == _held.time)


def _refresh(connection: sa.Connection, series_id: int, held: Any) -> None:
    span = sa.select(sa.func.min(_held.time), sa.func.max(_held.time)).where(_held.series_id == held.id)
    start, end = connection.execute(span).one()
    if start is not None:
        rollups.refresh(connection, series_id, start, end)
