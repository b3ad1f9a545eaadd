"""Stores samples as they came, and derives readings from them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from pydantic_core import to_json

from data_sources.clocks import Moment, resolve
from data_sources.layout import Feed, Layout
from data_sources.paging import checksum
from data_sources.records import Sample, Stamp
from data_sources.values import as_text
from greenhouse.config.sensors import SENSORS
from greenhouse.config.settings import Settings
from greenhouse.discovery.interpreting import Dated, Interpreter
from greenhouse.readings import rollups
from greenhouse.store import schema
from greenhouse.store.statements import insert, insert_new

MAX_SENSORS = 100
MAX_DEVICES = 500
MAX_SAMPLE_BYTES = 100_000
# Longer than any path in Firebase. PostgreSQL indexes 2,700 bytes, which two such texts share.
MAX_KEY_BYTES = 1200
# SQLite takes 32,766 values in one statement.
BATCH = 10_000
# Between the parts of a sample's key. No path in a database holds it.
SEPARATOR = "#"

_KNOWN_KEYS = sa.select(schema.samples.c.key).where(
    schema.samples.c.device == sa.bindparam("device"),
    schema.samples.c.key.in_(sa.bindparam("keys", expanding=True)),
)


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
    # Readings for a moment at which their sensor already had one.
    doubled: int = 0
    # Readings of sensors or devices past the limits. Their samples are kept.
    past_limits: int = 0

    def add(self, other: "Tally") -> None:
        for name, count in vars(other).items():
            setattr(self, name, getattr(self, name) + count)


def record_key(stamp: Stamp, moment: Moment | None) -> str | None:
    """What makes a record the same record when it is read again, whatever the zone setting."""
    return f"{stamp.text} again" if moment and moment.second_pass else stamp.text


def add_samples(
    connection: sa.Connection, samples: Iterable[Sample], feed: Feed, origin: Origin, now: int, tally: Tally
) -> list[str]:
    """A sample is stored the first time that it is seen, and never changed. Gives the new ones' keys."""
    keys: list[str] = []
    by_device = defaultdict(list)
    for sample in samples:
        by_device[sample.device].append(sample)
    for device, own in by_device.items():
        for start in range(0, len(own), BATCH):
            new, dated = _keep_new(connection, device, own[start : start + BATCH], feed, origin, now, tally)
            add_readings(connection, device, dated, feed, tally)
            keys += new
    return keys


def _keep_new(
    connection: sa.Connection,
    device: str,
    samples: Sequence[Sample],
    feed: Feed,
    origin: Origin,
    now: int,
    tally: Tally,
) -> tuple[list[str], list[Dated]]:
    """Gives the keys of those that were new, and the time and fields of the dated among them."""
    zone = origin.zone_of(device)
    candidates: dict[str, tuple[Sample, Moment | None, str]] = {}
    for sample in samples:
        fields = _to_json(sample.fields)
        moment = resolve(sample.stamp, zone, now)
        key = _key(sample, moment, feed)
        if len(fields) > MAX_SAMPLE_BYTES or len(key.encode()) > MAX_KEY_BYTES:
            tally.set_aside += 1
        elif sample.fields:
            candidates.setdefault(key, (sample, moment, fields))
    for key in connection.scalars(_KNOWN_KEYS, {"device": device, "keys": list(candidates)}).all():
        del candidates[key]

    rows = [
        (device, key, origin.name, *sample.stamp, zone.key, moment.time if moment else None, fields)
        for key, (sample, moment, fields) in candidates.items()
    ]
    insert_new(connection, schema.samples, rows)
    dated = [(moment.time, sample.fields) for sample, moment, _ in candidates.values() if moment]
    tally.set_aside += len(candidates) - len(dated)
    tally.retimed += sum(moment.corrected for _, moment, _ in candidates.values() if moment)
    return list(candidates), dated


def _to_json(fields: dict[str, Any]) -> str:
    try:
        return to_json(fields).decode()
    except ValueError:
        # Half a surrogate pair can only be written as an escape.
        return json.dumps(fields, separators=(",", ":"))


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
    connection: sa.Connection, device: str, dated: list[Dated], feed: Feed, tally: Tally
) -> None:
    """Of two readings of one sensor at one moment, the first stands."""
    interpreter, counter = Interpreter(feed), Interpreter(feed)
    channels = interpreter.channels(dated)
    if not channels:
        return
    if not _note_device(connection, device, feed.interval_seconds):
        tally.set_aside += len(dated)
        tally.past_limits += sum(interpreter.given.values())
        return
    # A record that floods the device with names must leave room for the sensors of those after it.
    usual = [
        each for each in dated if len(each[1]) <= MAX_SENSORS or len(counter.readings(each[1])) <= MAX_SENSORS
    ]
    welcome = channels if len(usual) == len(dated) else counter.channels(usual)
    known = sa.select(schema.series.c.sensor, schema.series.c.id).where(schema.series.c.device == device)
    series_ids = {row.sensor: row.id for row in connection.execute(known)}
    cut_short: set[int] = set()
    for (key, kind), points in channels.items():
        name = as_text(key)
        if name not in series_ids:
            if name not in SENSORS and (len(series_ids) >= MAX_SENSORS or (key, kind) not in welcome):
                cut_short.update(points)
                tally.past_limits += len(points)
                continue
            added = schema.series.insert().values(device=device, sensor=name, kind=kind)
            series_ids[name] = connection.execute(added.returning(schema.series.c.id)).scalar_one()
        for time in rollups.add_points(connection, series_ids[name], points):
            del points[time]
        tally.readings += len(points)
        tally.faults += list(points.values()).count(None)
        tally.doubled += interpreter.given[key, kind] - len(points)
    tally.set_aside += len(cut_short)


def _note_device(connection: sa.Connection, device: str, interval: int) -> bool:
    """False if there is no room for it. It takes its slowest feed's interval, so as not to look stale."""
    devices = schema.devices
    own = devices.c.key == device
    before = connection.scalar(sa.select(devices.c.interval_seconds).where(own))
    if before is None:
        if connection.execute(sa.select(sa.func.count()).select_from(devices)).scalar_one() >= MAX_DEVICES:
            return False
        new_device = insert(connection, devices).values(key=device, interval_seconds=interval)
        connection.execute(new_device.on_conflict_do_nothing())
    elif before < interval:
        connection.execute(devices.update().where(own).values(interval_seconds=interval))
    return True
