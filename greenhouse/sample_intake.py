"""Stores samples as they came, and derives readings from them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from data_sources.clocks import Moment, resolve
from data_sources.layout import Feed, Layout
from data_sources.paging import checksum
from data_sources.records import Sample, Stamp
from data_sources.values import as_text
from greenhouse import rollups
from greenhouse.interpreting import Interpreter
from greenhouse.sensors import SENSORS, Kind
from greenhouse.settings import Settings
from greenhouse.store import schema
from greenhouse.store.statements import insert, insert_new

MAX_SENSORS = 100
MAX_SAMPLE_BYTES = 100_000
# SQLite takes 32,766 values in one statement.
BATCH = 10_000
# Between the parts of a sample's key. No path in a database holds it.
SEPARATOR = "#"

_to_json = json.JSONEncoder(separators=(",", ":"), sort_keys=True).encode


@dataclass(frozen=True)
class Origin:
    """Where records come from, and how to read them."""

    name: str
    layout: Layout
    zone: ZoneInfo
    # Of the devices whose clocks keep another zone.
    own_zones: Mapping[str, ZoneInfo] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, layout: Layout, settings: Settings) -> "Origin":
        feeds = (replace(feed, device=layout.prefix + feed.device) for feed in layout.readings)
        readings = tuple(feed if settings.invert_light else _light_as_written(feed) for feed in feeds)
        zones = {key: settings.for_device(key).rig_zone for key in settings.devices}
        own_zones = {key: zone for key, zone in zones.items() if zone != settings.rig_zone}
        return cls(name, replace(layout, prefix="", readings=readings), settings.rig_zone, own_zones)

    def zone_of(self, device: str) -> ZoneInfo:
        return self.own_zones.get(device, self.zone)


def _light_as_written(feed: Feed) -> Feed:
    lights = {name: each for name, each in feed.fields.items() if each.relay == "grow_light"}
    return replace(feed, fields=feed.fields | {n: replace(m, inverted=False) for n, m in lights.items()})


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
    connection: sa.Connection, samples: Iterable[Sample], feed: Feed, origin: Origin, now: int, tally: Tally
) -> None:
    """A sample is stored the first time that it is seen, and never changed."""
    by_device = defaultdict(list)
    for sample in samples:
        by_device[sample.device].append(sample)
    for device, own in by_device.items():
        for start in range(0, len(own), BATCH):
            dated = _keep_new(connection, device, own[start : start + BATCH], feed, origin, now, tally)
            add_readings(connection, device, dated, feed, tally)


def _keep_new(
    connection: sa.Connection,
    device: str,
    samples: Sequence[Sample],
    feed: Feed,
    origin: Origin,
    now: int,
    tally: Tally,
) -> list[tuple[int, dict[str, Any]]]:
    """Gives the time and fields of those that were new and have a time."""
    stored, zone = schema.samples.c, origin.zone_of(device)
    candidates: dict[str, tuple[Sample, Moment | None, str]] = {}
    for sample in samples:
        fields = _to_json(sample.fields)
        if len(fields) > MAX_SAMPLE_BYTES:
            tally.set_aside += 1
        elif sample.fields:
            moment = resolve(sample.stamp, zone, now)
            candidates.setdefault(_key(sample, moment, feed), (sample, moment, fields))
    known = sa.select(stored.key).where(stored.device == device, stored.key.in_(list(candidates)))
    for key in connection.scalars(known):
        del candidates[key]

    rows = [
        (device, key, origin.name, *sample.stamp, zone.key, moment.time if moment else None, fields)
        for key, (sample, moment, fields) in candidates.items()
    ]
    insert_new(connection, schema.samples, rows)
    dated = [(moment.time, sample.fields) for sample, moment, _ in candidates.values() if moment]
    tally.set_aside += len(candidates) - len(dated)
    tally.retimed += sum(moment.corrected for _, moment, _ in candidates.values() if moment)
    return dated


def _key(sample: Sample, moment: Moment | None, feed: Feed) -> str:
    """Where it was read, its key there, and what tells it from others that have had that key."""
    stamp, key, mark = sample.stamp, sample.key or "", ""
    if feed.shape == "latest":
        mark = record_key(stamp, moment) or f"{stamp.seen} {checksum(sample.fields)}"
    elif feed.shape == "reused" and feed.time:
        key, mark = "", str(checksum(sample.fields))
    elif feed.shape == "reused":
        mark = f"{checksum(sample.fields)} {'' if stamp.text else stamp.arrived}"
    return as_text(SEPARATOR.join([sample.place, key, mark]), limit=2000) or ""


def add_readings(
    connection: sa.Connection, device: str, dated: list[tuple[int, dict[str, Any]]], feed: Feed, tally: Tally
) -> None:
    """Of two readings of one sensor at one moment, the first stands."""
    interpreter = Interpreter(feed)
    columns: dict[tuple[str, Kind], dict[int, float | None]] = defaultdict(dict)
    for time, fields in dated:
        for key, kind, value in interpreter.readings(fields):
            columns[key, kind].setdefault(time, value)
    if not columns:
        return
    _note_device(connection, device, feed.interval_seconds)
    known = sa.select(schema.series.c.sensor, schema.series.c.id).where(schema.series.c.device == device)
    series_ids = {row.sensor: row.id for row in connection.execute(known)}
    held = schema.readings.c
    for (key, kind), points in columns.items():
        name = as_text(key)
        if name not in series_ids:
            if name is None or (len(series_ids) >= MAX_SENSORS and name not in SENSORS):
                tally.set_aside += 1
                continue
            added = schema.series.insert().values(device=device, sensor=name, kind=kind)
            series_ids[name] = connection.execute(added.returning(schema.series.c.id)).scalar_one()
        series_id, first, last = series_ids[name], min(points), max(points)
        taken = sa.select(held.time).where(held.series_id == series_id, held.time.between(first, last))
        for time in connection.scalars(taken):
            points.pop(time, None)
        if points:
            insert_new(connection, schema.readings, [(series_id, *point) for point in points.items()])
            rollups.refresh(connection, series_id, first, last)
            tally.readings += len(points)
            tally.faults += sum(value is None for value in points.values())


def _note_device(connection: sa.Connection, device: str, interval: int) -> None:
    """Its interval is that of its slowest feed, which must not look stale between reports."""
    devices = schema.devices
    new_device = insert(connection, devices).values(key=device, interval_seconds=interval)
    connection.execute(
        new_device.on_conflict_do_update(
            index_elements=["key"],
            set_={"interval_seconds": interval},
            where=devices.c.interval_seconds < interval,
        )
    )
