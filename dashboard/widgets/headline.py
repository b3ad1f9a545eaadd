"""Is anything wrong? One sentence."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

import streamlit as st

from dashboard.text import plain
from dashboard.widgets.diagnosis import name_of
from dashboard.wording import ago, listed
from greenhouse.alerting.links import rig_name
from greenhouse.alerting.records import Alert
from greenhouse.photos.pictures import Picture
from greenhouse.polling.self_check import own_troubles
from greenhouse.readings.daylight import band_at
from greenhouse.readings.devices import Device
from greenhouse.readings.source_health import Health
from greenhouse.service.installation import View
from inference import HEALTHY

MOST_NAMED = 3
# Longer than any night.
OLDEST_FRESH_FRAME = timedelta(hours=24)


def headline(
    view: View, alerts: Sequence[Alert], devices: Sequence[Device], frames: Sequence[Picture], health: Health
) -> None:
    """`alerts` is worst first, and `frames` has each camera's latest readable one."""
    troubles = [plain(alert.title + _where(rig_name(alert, devices))) for alert in alerts]
    if health.problem:
        troubles.append("new readings cannot be fetched")
    if own_troubles(view.own_store, view.now):
        troubles.append("Leafwatch itself has a problem")
    with st.container(key="headline"):
        if any(alert.severity == "critical" for alert in alerts):
            st.error(f"**Act now:** {_named(troubles)}.", icon=":material/error:")
        elif troubles:
            st.warning(f"**Needs a look:** {_named(troubles)}.", icon=":material/warning:")
        elif doubts := [
            *(doubt for frame in frames for doubt in _camera_doubts(view, frame)),
            *_sensor_doubts(view, devices),
        ]:
            st.info(f"**No alerts,** but {_named(doubts)}.", icon=":material/visibility:")
        elif devices:
            unseen = "" if frames else " No camera photo has been diagnosed."
            st.success(
                f"**All is well:** every sensor is reporting and on target.{unseen}",
                icon=":material/check_circle:",
            )


def _sensor_doubts(view: View, devices: Sequence[Device]) -> Iterator[str]:
    """What has not lasted long enough for an alert, but is not well either."""
    for device, channel in ((each, channel) for each in devices for channel in each.sensors):
        sensor, settings = channel.sensor, view.settings.for_device(device.key)
        where = plain(_where(device.name if len(devices) > 1 else None))
        if sensor.key in view.settings.unwatched:
            continue
        if channel.value is None or channel.stale(view.now):
            yield f"{plain(sensor.inline_name)} is out of date {where}".strip()
        elif not band_at(view.now, settings.limits(sensor), settings).holds(channel.value):
            yield f"{plain(sensor.inline_name)} is off target just now {where}".strip()


def _camera_doubts(view: View, frame: Picture) -> Iterator[str]:
    if view.now - frame.time > OLDEST_FRESH_FRAME:
        yield f"the camera's last diagnosed photo was {ago(frame.time, view.now)}"
    elif not frame.measurable:
        yield "the camera shows no readable leaf"
    elif frame.settled_label is None:
        yield "the camera's latest photo has no sure diagnosis"
    elif frame.settled_label != HEALTHY:
        yield f"the camera's latest photo may show {name_of(frame.settled_label).lower()}"


def _where(name: str | None) -> str:
    return f" ({name})" if name else ""


def _named(troubles: list[str]) -> str:
    troubles = list(dict.fromkeys(troubles))
    rest = len(troubles) - MOST_NAMED
    return listed(troubles[:MOST_NAMED] + ([f"{rest} more"] if rest > 0 else []))
