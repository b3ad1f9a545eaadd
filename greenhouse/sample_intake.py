"""Stores samples as they came, and derives readings from them."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from data_sources.clocks import Moment, resolve
from data_sources.layout import Layout
from data_sources.reader import measurements, switches
from data_sources.records import Sample, Stamp
from data_sources.values import as_number, as_text, fits
from greenhouse import rollups
from greenhouse.sensors import SENSORS, Kind, sensor_for
from greenhouse.settings import Settings
from greenhouse.store import schema
from greenhouse.store.statements import insert, insert_new

MAX_SENSORS = 100
MAX_SAMPLE_BYTES = 100_000
# SQLite takes 32,766 values in one statement.
BATCH = 10_000

_to_json = json.JSONEncoder(separators=(",", ":"), sort_keys=True).encode


@dataclass(frozen=True)
class Origin:
    """Where records come from, and how to read them."""

    name: str
    layout: Layout
    zone: ZoneInfo

    @classmethod
    def of(cls, name: str, layout: Layout, settings: Settings) -> "Origin":
        if not settings.invert_light:
            layout = replace(layout, inverted_relays=frozenset())
        return cls(name, layout, settings.rig_zone)


@dataclass
class Tally:
    """What was new."""

    readings: int = 0
    faults: int = 0
    frames: int = 0
    photos: int = 0
    # Records that could not be used: undated, malformed or oversized.
    set_aside: int = 0
    # Records whose stamp was overruled by their time of arrival.
    retimed: int = 0
    # Records already stored that a corrected zone has moved.
    moved: int = 0


def record_key(stamp: Stamp, moment: Moment | None) -> str | None:
    """What makes a record the same record when it is read again, whatever the zone setting."""
    return f"{stamp.text} again" if moment and moment.second_pass else stamp.text


def add_samples(
    connection: sa.Connection, samples: Iterable[Sample], origin: Origin, now: int, tally: Tally
) -> None:
    """A sample is stored the first time that it is seen, and never changed."""
    by_device = defaultdict(list)
    for sample in samples:
        by_device[sample.device].append(sample)
    for device, own in by_device.items():
        for start in range(0, len(own), BATCH):
            _add_batch(connection, device, own[start : start + BATCH], origin, now, tally)


def derive_again(connection: sa.Connection, device: str, layout: Layout) -> None:
    """Replaces a device's readings with what its samples mean under their present times and this layout."""
    own_series = sa.select(schema.series.c.id).where(schema.series.c.device == device)
    for table in (schema.rollups, schema.readings):
        connection.execute(table.delete().where(table.c.series_id.in_(own_series)))
    emptied = dict.fromkeys(("first_time", "last_time", "good_time", "good_value"))
    connection.execute(schema.series.update().where(schema.series.c.device == device).values(emptied))
    stored = schema.samples.c
    dated = sa.select(stored.time, stored.fields).where(stored.device == device, stored.time.is_not(None))
    for rows in connection.execute(dated.order_by(stored.time)).partitions(BATCH):
        _add_readings(
            connection, device, [(time, json.loads(fields)) for time, fields in rows], layout, Tally()
        )


def _add_batch(
    connection: sa.Connection, device: str, samples: Sequence[Sample], origin: Origin, now: int, tally: Tally
) -> None:
    stored = schema.samples.c
    own = stored.device == device
    previous = connection.scalar(
        sa.select(stored.fields).where(own, stored.time.is_not(None)).order_by(stored.time.desc()).limit(1)
    )
    candidates: dict[str, tuple[Sample, Moment | None, str]] = {}
    for sample in samples:
        fields = _to_json(sample.fields) if fits(sample.fields) else None
        if fields is None or len(fields) > MAX_SAMPLE_BYTES:
            tally.set_aside += 1
        # A dead rig's node stays for ever, and one with no stamp would pass for a new reading each time.
        elif fields != previous:
            moment = resolve(sample.stamp, origin.zone, now)
            key = (
                record_key(sample.stamp, moment)
                or f"unstamped {sample.stamp.seen} {zlib.crc32(fields.encode())}"
            )
            candidates.setdefault(key, (sample, moment, fields))
        previous = fields
    for key in connection.scalars(sa.select(stored.key).where(own, stored.key.in_(list(candidates)))):
        del candidates[key]

    rows = [
        (device, key, origin.name, *sample.stamp, origin.zone.key, moment.time if moment else None, fields)
        for key, (sample, moment, fields) in candidates.items()
    ]
    insert_new(connection, schema.samples, rows)
    dated = [(moment.time, sample.fields) for sample, moment, _ in candidates.values() if moment]
    tally.set_aside += len(candidates) - len(dated)
    tally.retimed += sum(moment.corrected for _, moment, _ in candidates.values() if moment)
    _add_readings(connection, device, dated, origin.layout, tally)


def _add_readings(
    connection: sa.Connection,
    device: str,
    dated: list[tuple[int, dict[str, Any]]],
    layout: Layout,
    tally: Tally,
) -> None:
    columns: dict[tuple[str, Kind], list[tuple[int, float | None]]] = defaultdict(list)
    for time, fields in dated:
        for key, kind, value in interpret(fields, layout):
            columns[key, kind].append((time, value))
    if not columns:
        return
    new_device = insert(connection, schema.devices).values(
        key=device, interval_seconds=layout.interval_seconds
    )
    connection.execute(new_device.on_conflict_do_nothing())
    known = sa.select(schema.series.c.sensor, schema.series.c.id).where(schema.series.c.device == device)
    series_ids = {row.sensor: row.id for row in connection.execute(known)}
    for (key, kind), points in columns.items():
        name = as_text(key)
        if name not in series_ids:
            if name is None or (len(series_ids) >= MAX_SENSORS and name not in SENSORS):
                tally.set_aside += 1
                continue
            added = schema.series.insert().values(device=device, sensor=name, kind=kind)
            series_ids[name] = connection.execute(added.returning(schema.series.c.id)).scalar_one()
        series_id = series_ids[name]
        insert_new(connection, schema.readings, [(series_id, time, value) for time, value in points])
        times = [time for time, _ in points]
        rollups.refresh(connection, series_id, min(times), max(times))
        tally.readings += len(points)
        tally.faults += sum(value is None for _, value in points)


def interpret(fields: dict[str, Any], layout: Layout) -> Iterator[tuple[str, Kind, float | None]]:
    """Each sensor's key, kind and value. None is a fault."""
    # The air sensor's driver starts both at zero, and leaves them there if it never answers.
    never_read = fields.get("temperature") == 0 and fields.get("humidity") == 0
    for name, written in measurements(fields, layout).items():
        sensor = sensor_for(name)
        value = as_number(written)
        if value is None and sensor.key not in SENSORS:
            continue
        good = value is not None and sensor.accepts(value) and not (never_read and name == "temperature")
        yield sensor.key, "sensor", value if good else None
    for name, state in switches(fields, layout).items():
        yield sensor_for(name, "relay").key, "relay", None if state is None else float(state)
