"""The devices in the store, and the latest from each of their sensors."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from data_sources.clocks import MAX_AHEAD
from greenhouse.config.sensors import SENSORS, Sensor, sensor_for
from greenhouse.config.settings import Settings
from greenhouse.readings.device_names import given_names
from greenhouse.store import Store, schema
from greenhouse.times import from_seconds, optional_time

# A reading speaks for this many logging intervals. After that the value is unknown.
INTERVALS_HELD = 3
# A reading this far ahead shows that this machine's clock is wrong, and then no age is known.
MOST_AHEAD = timedelta(seconds=2 * MAX_AHEAD)
_READABLE_KEY = re.compile(r"[^\W\d_]{3,15}([ _/-][^\W\d_]{1,15}){0,3}[ _/-]?\d{0,3}")


@dataclass(frozen=True, kw_only=True)
class Channel:
    """One sensor or relay of one device."""

    id: int
    sensor: Sensor
    # The latest good reading and its time. None if the probe has never worked.
    value: float | None
    time: datetime | None
    # The first and the latest report, good or not.
    first_report: datetime
    last_report: datetime
    hold: timedelta

    @property
    def faulty(self) -> bool:
        """Whether the latest report was a fault."""
        return self.time != self.last_report

    def age(self, now: datetime) -> timedelta | None:
        return None if self.time is None else max(now - self.time, timedelta())

    def stale(self, now: datetime) -> bool:
        """Whether `value` cannot stand for the present."""
        return self.time is None or not -MOST_AHEAD <= now - self.time <= self.hold


@dataclass(frozen=True, kw_only=True)
class Device:
    key: str
    name: str
    # By sensor key, in the order of the sensor table.
    channels: dict[str, Channel]
    # Known from tables alone, with no rig behind it.
    imported: bool = False

    @property
    def first_seen(self) -> datetime:
        return min(channel.first_report for channel in self.channels.values())

    @property
    def last_seen(self) -> datetime:
        return max(channel.last_report for channel in self.channels.values())

    @property
    def sensors(self) -> list[Channel]:
        return [channel for channel in self.channels.values() if channel.sensor.kind == "sensor"]

    @property
    def relays(self) -> list[Channel]:
        return [channel for channel in self.channels.values() if channel.sensor.kind == "relay"]


def list_devices(store: Store, settings: Settings) -> list[Device]:
    """Every device that has a reading, the most recently heard first."""
    query = (
        sa.select(schema.series, schema.devices.c.interval_seconds)
        .join_from(schema.series, schema.devices)
        .where(schema.series.c.last_time.is_not(None))
        .order_by(schema.devices.c.id)
    )
    with store.read() as connection:
        groups = [
            (key, list(rows)) for key, rows in groupby(connection.execute(query), lambda row: row.device)
        ]
        from_files = given_names(connection)
    rank = {key: place for place, key in enumerate(SENSORS)}
    devices = []
    for number, (key, rows) in enumerate(groups, 1):
        rows.sort(key=lambda row: (rank.get(row.sensor, len(rank)), row.sensor))
        name = settings.device(key).name or from_files.get(key) or usual_name(key, number, len(groups))
        channels = {row.sensor: _channel(row, settings) for row in rows}
        devices.append(Device(key=key, name=name, channels=channels, imported=key in from_files))
    return sorted(devices, key=lambda device: device.last_seen, reverse=True)


def usual_name(key: str, number: int, among: int) -> str:
    """Its key if that reads as a name, such as `north_house` or `node2`, and is no account's id."""
    if among == 1:
        return "Greenhouse rig"
    words = re.findall(r"[^\W\d_]+|\d+", key)
    if (
        _READABLE_KEY.fullmatch(key)
        and key != "rig"
        and all(w.islower() or w.istitle() or w.isdecimal() for w in words)
    ):
        return " ".join(words).capitalize()
    return f"Rig {number}"


def has_data(store: Store) -> bool:
    """Whether anything from a rig has been recorded or imported."""
    frames = sa.exists().where(schema.pictures.c.kind == "frame")
    readings = sa.exists().select_from(schema.samples) | sa.exists().select_from(schema.readings)
    with store.read() as connection:
        return bool(connection.scalar(sa.select(readings | frames)))


def _channel(row: Any, settings: Settings) -> Channel:
    return Channel(
        id=row.id,
        sensor=settings.in_units(sensor_for(row.sensor, row.kind)),
        value=row.good_value,
        time=optional_time(row.good_time),
        first_report=from_seconds(row.first_time),
        last_report=from_seconds(row.last_time),
        hold=timedelta(seconds=INTERVALS_HELD * row.interval_seconds),
    )
