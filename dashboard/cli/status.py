import sys
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, tzinfo
from typing import Any

import click

from dashboard.cli.errors import plain_errors, printable
from dashboard.cli.zones import when
from greenhouse.alerting.records import Alert, open_alerts
from greenhouse.alerting.status import DeviceStatus, device_statuses
from greenhouse.config.sensors import sensor_for
from greenhouse.config.settings import Settings, load_settings
from greenhouse.folder.home import home_folder
from greenhouse.photos.pictures import Picture, list_pictures
from greenhouse.polling.self_check import OVERDUE_SECONDS, own_troubles
from greenhouse.readings.devices import Channel
from greenhouse.readings.source_health import source_health
from greenhouse.store import open_store
from greenhouse.tabular import write_json_lines
from greenhouse.times import in_words, utc_now
from greenhouse.water.reservoir import percent_full

STATES = {"ok": "all is well", "warning": "needs a look", "critical": "act now", "no_data": "silent"}


@click.command()
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@plain_errors()
def status(form: str) -> None:
    """Say whether anything is wrong, from what is stored."""
    home, now = home_folder(), utc_now()
    settings = load_settings(home)
    with closing(open_store(home)) as store:
        statuses = device_statuses(store, settings, now)
        health, troubles = source_health(store), own_troubles(store, now)
        # With no sensors, the camera's alerts have no device to be listed under.
        unlisted = [] if statuses else open_alerts(store)
        frames = list_pictures(store, "frame", limit=1)
    if form == "json":
        write_json_lines((_record(each, settings.zone, now) for each in statuses), sys.stdout)
    else:
        lines = [
            line
            for each in statuses
            for line in _device_lines(each, settings.for_device(each.device.key), now)
        ]
        lines += [_camera_line(frame, settings.zone, now) for frame in frames]
        for line in lines:
            click.echo(printable(line))
    if not statuses:
        remedy = (
            "`leafwatch sync`" if settings.firebase else "`leafwatch connect URL` or `leafwatch import FILE`"
        )
        click.echo(f"No data yet from any sensor; run {remedy}.", err=form == "json")
    unread = now - (health.last_attempt or now)
    if unread.total_seconds() > OVERDUE_SECONDS:
        troubles.append(
            f"Nothing has read Firebase for {in_words(unread)}, so this is out of date; "
            "run `leafwatch sync`, or `leafwatch` to keep recording."
        )
    for warning in filter(None, [*troubles, health.problem, *health.warnings]):
        click.echo(printable(warning), err=True)
    for alert in unlisted:
        click.echo(printable(_alert_line(alert, settings.zone, now)), err=form == "json")


def _record(status: DeviceStatus, zone: tzinfo, now: datetime) -> dict[str, Any]:
    def local(time: datetime | None) -> str | None:
        return time.astimezone(zone).isoformat() if time else None

    return {
        "device": status.device.key,
        "name": status.device.name,
        "state": status.state,
        "last_seen": local(status.device.last_seen),
        "alerts": [
            {
                name: getattr(alert, name)
                for name in ("kind", "sensor", "severity", "title", "message", "advice")
            }
            | {name: local(getattr(alert, name)) for name in ("since", "acknowledged", "snoozed_until")}
            for alert in status.alerts
        ],
        "readings": {
            key: {
                "value": channel.value,
                "unit": sensor_for(key, channel.sensor.kind).unit,
                "time": local(channel.time),
                "stale": channel.stale(now),
            }
            for key, channel in status.device.channels.items()
        },
    }


def _device_lines(status: DeviceStatus, settings: Settings, now: datetime) -> Iterator[str]:
    device = status.device
    heard = when(device.last_seen, settings.zone, now)
    late = status.state == "ok" and all(channel.stale(now) for channel in device.channels.values())
    yield f"{device.name} ({device.key}): {'late' if late else STATES[status.state]}, last heard {heard}"
    for alert in status.alerts:
        yield f"  {_alert_line(alert, settings.zone, now)}"
    for channel in device.channels.values():
        yield f"  {channel.sensor.name:<20}{_reading(channel, settings, now)}"
    yield ""


def _alert_line(alert: Alert, zone: tzinfo, now: datetime) -> str:
    since = when(alert.since, zone, now)
    return f"{alert.severity.capitalize()}: {alert.title} since {since}. {alert.message} {alert.advice}"


def _reading(channel: Channel, settings: Settings, now: datetime) -> str:
    if channel.value is None or channel.time is None:
        return "no usable reading"
    text = channel.sensor.format(channel.value)
    if channel.stale(now):
        text += f", {in_words(now - channel.time)} old"
    if channel.sensor.key == "reservoir_distance":
        percent = percent_full(channel, settings.reservoir)
        level = "Level unknown" if percent is None else f"{percent:.0f}% full"
        text += f" ({level}. {settings.reservoir.describe()})"
    return text


def _camera_line(frame: Picture, zone: tzinfo, now: datetime) -> str:
    line = f"Camera: last frame {when(frame.time, zone, now)}"
    diagnosis = frame.diagnosis
    if diagnosis is None:
        return f"{line}, not diagnosed"
    if diagnosis.outcome == "confident" and diagnosis.label:
        from inference import label_name

        return f"{line}: {label_name(diagnosis.label)}, {diagnosis.confidence:.0%} sure"
    return f"{line}: no verdict. {' '.join(diagnosis.reasons)}"
