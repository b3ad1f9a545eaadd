"""Moves what imported tables hold into the readings, and out again. What is there first is never replaced."""

from typing import Any

import sqlalchemy as sa

from greenhouse import rollups
from greenhouse.store import schema
from greenhouse.store.import_schema import imported_readings, imported_series
from greenhouse.store.schema import devices, readings, samples, series
from greenhouse.store.statements import insert

_held = imported_readings.c
_GOOD_VALUE = sa.case((_held.fault, sa.null()), else_=_held.value)


def restore_imported(connection: sa.Connection, device: str) -> None:
    """For when a device's readings were wiped and derived again from its samples, which lack these."""
    for held in held_series(connection, imported_series.c.device == device):
        connection.execute(imported_readings.update().where(_held.series_id == held.id).values(in_use=False))
        put_to_use(connection, held)


def held_series(connection: sa.Connection, *which: Any) -> list[Any]:
    """Rows of `imported_series`, oldest first."""
    return list(connection.execute(imported_series.select().where(*which).order_by(imported_series.c.id)))


def put_to_use(connection: sa.Connection, held: Any) -> None:
    """Fills the moments at which the sensor has no reading."""
    series_id = _series_for(connection, held)
    free = (_held.series_id == held.id) & ~sa.exists().where(_same_moment(series_id))
    marked = imported_readings.update().where(free).values(in_use=True, beside_sample=_sampled(held.device))
    if connection.execute(marked).rowcount:
        rows = sa.select(sa.literal(series_id), _held.time, _GOOD_VALUE).where(free)
        connection.execute(readings.insert().from_select(readings.c.keys(), rows))
        _refresh(connection, series_id, held)


def count_use(connection: sa.Connection, held: Any) -> tuple[int, int, int]:
    """How many of its readings are in use, how many of those are faults, and how many were overruled."""
    counts = sa.select(
        sa.func.count().filter(_held.in_use),
        sa.func.count().filter(_held.in_use & _held.fault),
        sa.func.count().filter(readings.c.value.is_distinct_from(_GOOD_VALUE)),
    ).join_from(imported_readings, readings, _same_moment(_series_for(connection, held)))
    used, faults, overruled = connection.execute(counts.where(_held.series_id == held.id)).one()
    return used, faults, overruled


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


def _same_moment(series_id: int) -> sa.ColumnElement[bool]:
    return (readings.c.series_id == series_id) & (readings.c.time == _held.time)


def _sampled(device: str) -> sa.Exists:
    return sa.exists().where(samples.c.device == device, samples.c.time == _held.time)


def _refresh(connection: sa.Connection, series_id: int, held: Any) -> None:
    span = sa.select(sa.func.min(_held.time), sa.func.max(_held.time)).where(_held.series_id == held.id)
    rollups.refresh(connection, series_id, *connection.execute(span).one())
