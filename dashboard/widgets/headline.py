"""Is anything wrong? One sentence, and the open alerts behind it."""

from collections.abc import Sequence
from datetime import timedelta

import streamlit as st

from dashboard.text import plain
from dashboard.widgets.diagnosis import name_of
from dashboard.wording import ago, listed, moment
from greenhouse.alerts import Alert
from greenhouse.health import Health
from greenhouse.installation import View
from greenhouse.pictures import Picture
from greenhouse.sensors import sensor_for
from greenhouse.status import DeviceStatus
from inference import HEALTHY, Diagnosis, card_for

MOST_NAMED = 3
# Longer than any night, so that only a camera that has really stopped counts.
OLDEST_FRESH_FRAME = timedelta(hours=24)
TROUBLES = {
    "no_data": "the rig has gone silent",
    "probe_fault": "the {} probe is not answering",
    "flat_line": "the {} probe may be stuck",
    "too_low": "{} is too low",
    "too_high": "{} is too high",
}


def headline(view: View, statuses: Sequence[DeviceStatus], frame: Picture | None, health: Health) -> None:
    """`frame` is the camera's latest readable one."""
    alerts = sorted(
        ((status.device, alert) for status in statuses for alert in status.alerts),
        key=lambda pair: pair[1].severity != "critical",
    )
    critical = [_trouble(alert) for _, alert in alerts if alert.severity == "critical"]
    others = [
        "new readings cannot be fetched" if health.problem else None,
        _camera_trouble(view, frame),
        *(_trouble(alert) for _, alert in alerts),
    ]
    troubles = list(dict.fromkeys(filter(None, critical + others)))
    with st.container(key="headline"):
        if critical:
            st.error(f"**Act now:** {_named(troubles)}.", icon=":material/error:")
        elif troubles:
            st.warning(f"**Needs a look:** {_named(troubles)}.", icon=":material/warning:")
        elif statuses:
            unseen = "" if frame else " No camera photo has been diagnosed."
            st.success(
                f"**All is well:** every sensor is reporting and on target.{unseen}",
                icon=":material/check_circle:",
            )
    for device, alert in alerts:
        where = f"{plain(device.name)}: " if len(statuses) > 1 else ""
        mark = ":red-badge[Critical]" if alert.severity == "critical" else ":orange-badge[Warning]"
        st.markdown(f"{mark} {where}{plain(alert.message)} :gray[Since {moment(alert.since, view.zone)}.]")
    if frame and frame.diagnosis and _suspect(frame.diagnosis):
        card = card_for(frame.diagnosis.crop, frame.diagnosis.label or "")
        advice = f" {plain(card.urgency)}. {plain(card.first_steps[0])}" if card else ""
        seen = f":gray[Seen {moment(frame.time, view.zone)}.]"
        st.markdown(f":orange-badge[Suspected] {name_of(frame.diagnosis.label)}.{advice} {seen}")


def _suspect(diagnosis: Diagnosis) -> bool:
    """No more than suspected, since a fixed camera repeats its mistakes."""
    return diagnosis.outcome == "confident" and diagnosis.label != HEALTHY


def _trouble(alert: Alert) -> str:
    return TROUBLES[alert.kind].format(plain(sensor_for(alert.sensor or "").name.lower()))


def _camera_trouble(view: View, frame: Picture | None) -> str | None:
    if frame is None or frame.diagnosis is None:
        return None
    if view.now - frame.time > OLDEST_FRESH_FRAME:
        return f"the camera's last photo was {ago(frame.time, view.now)}"
    if not frame.measurable:
        return "the camera shows no readable leaf"
    if frame.diagnosis.outcome == "review":
        return "a camera photo needs an agronomist"
    return (
        f"the camera suspects {name_of(frame.diagnosis.label).lower()}" if _suspect(frame.diagnosis) else None
    )


def _named(troubles: list[str]) -> str:
    rest = len(troubles) - MOST_NAMED
    return listed(troubles[:MOST_NAMED] + ([f"{rest} more"] if rest > 0 else []))
