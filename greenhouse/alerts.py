"""What is wrong with a device now, worked out from its stored readings."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Literal

from greenhouse.devices import Channel, Device
from greenhouse.history import readings_between
from greenhouse.settings import Settings
from greenhouse.store import Store
from greenhouse.times import in_words

SILENT_AFTER = timedelta(minutes=15)
# An alert that began before this is dated from the edge of the window.
LOOK_BACK = timedelta(hours=24)
FLAT_READINGS = 10


@dataclass(frozen=True, kw_only=True)
class Alert:
    kind: Literal["no_data", "probe_fault", "flat_line", "too_low", "too_high"]
    severity: Literal["warning", "critical"] = "warning"
    sensor: str | None = None
    message: str
    since: datetime


def open_alerts(store: Store, device: Device, settings: Settings, now: datetime) -> list[Alert]:
    """Worst first. Missing data never clears an alert."""
    alerts = []
    if now - device.last_seen > SILENT_AFTER:
        message = f"No readings for {in_words(now - device.last_seen)}; check the rig's power and Wi-Fi."
        alerts.append(Alert(kind="no_data", severity="critical", message=message, since=device.last_seen))
    for channel in device.sensors:
        recent = (
            readings_between(store, channel, channel.time - LOOK_BACK, channel.time) if channel.time else []
        )
        # A stuck probe's value says nothing about the greenhouse.
        found = (
            _failed_probe(channel, device),
            _flat_line(channel, recent) or _out_of_band(channel, recent, settings),
        )
        alerts += filter(None, found)
    return sorted(alerts, key=lambda alert: alert.severity != "critical")


def _failed_probe(channel: Channel, device: Device) -> Alert | None:
    if not channel.stale(device.last_seen):
        return None
    lapse = f"for {in_words(device.last_seen - channel.time)}" if channel.time else "yet"
    return Alert(
        kind="probe_fault",
        sensor=channel.sensor.key,
        message=f"{channel.sensor.name} has given no usable reading {lapse}; check the probe and its wiring.",
        since=channel.time or channel.first_report,
    )


def _flat_line(channel: Channel, recent: list[tuple[datetime, float]]) -> Alert | None:
    sensor = channel.sensor
    if sensor.flat_hours is None or not recent:
        return None
    last_time, value = recent[-1]
    flat = [time for time, _ in takewhile(lambda reading: reading[1] == value, reversed(recent))]
    suspect = not sensor.stuck_at or value in sensor.stuck_at
    if not suspect or len(flat) < FLAT_READINGS or last_time - flat[-1] < timedelta(hours=sensor.flat_hours):
        return None
    return Alert(
        kind="flat_line",
        sensor=sensor.key,
        message=(
            f"{sensor.name} has read exactly {sensor.format(value)} for at least "
            f"{in_words(last_time - flat[-1])}; the probe may be stuck, so check it by hand."
        ),
        since=flat[-1],
    )


def _out_of_band(channel: Channel, recent: list[tuple[datetime, float]], settings: Settings) -> Alert | None:
    sensor = channel.sensor
    target = settings.target(sensor)
    if target is None:
        return None
    since, too_low = None, False
    for time, value in recent:
        if not target.holds(value):
            below = target.low is not None and value < target.low
            since = since if since and below == too_low else time
            too_low = below
        elif target.holds(value, sensor.margin):
            since = None
    limit = target.low if too_low else target.high
    if since is None or limit is None:
        return None
    value = recent[-1][1]
    bound = f"its {'minimum' if too_low else 'maximum'} of {sensor.format(limit)}"
    place = "only just back inside" if target.holds(value) else "below" if too_low else "above"
    unsafe = sensor.safe is not None and not sensor.safe.holds(value) and not target.holds(value)
    return Alert(
        kind="too_low" if too_low else "too_high",
        severity="critical" if unsafe else "warning",
        sensor=sensor.key,
        message=f"{sensor.name} last read {sensor.format(value)}, {place} {bound}.",
        since=since,
    )
