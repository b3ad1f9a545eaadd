"""The latest from each sensor and relay, always with its age."""

import math
from collections.abc import Sequence
from datetime import timedelta
from typing import Literal

import streamlit as st

from dashboard.figures import Figure
from dashboard.text import plain
from dashboard.wording import MISSING, ago
from greenhouse.alerting.status import DeviceStatus
from greenhouse.config.sensors import Band
from greenhouse.readings.daylight import band_at
from greenhouse.readings.devices import Channel, Device
from greenhouse.readings.history import line
from greenhouse.service.installation import View
from greenhouse.water.reservoir import percent_full

SPARKLINE_SPAN = timedelta(hours=24)
SPARKLINE_SLOTS = 72

Colour = Literal["green", "orange", "red", "gray"]
ALERT_WORDS = {
    "too_low": "Too low",
    "too_high": "Too high",
    "flat_line": "May be stuck",
    "pump_off": "Pump is off",
    "pump_dry": "Not filling",
    "missed_watering": "Not watered",
}


def sensor_tiles(view: View, status: DeviceStatus) -> None:
    grid = st.grid(4, min_column_width=160, gap=10, key="tiles")
    for channel in status.device.sensors:
        sensor = channel.sensor
        word, colour = _state(view, status, channel)
        reservoir = view.settings.reservoir.describe() if sensor.key == "reservoir_distance" else ""
        grid.metric(
            plain(sensor.name),
            MISSING if channel.value is None else sensor.format(channel.value),
            word,
            delta_color=colour,
            delta_arrow="off",
            delta_description=ago(channel.time, view.now) if channel.time else None,
            chart_data=_sparkline(view, channel),
            help=f"{sensor.note} {reservoir}".strip() or None,
            border=True,
            height="stretch",
        )


def figure_tiles(figures: Sequence[Figure]) -> None:
    grid = st.grid(4, min_column_width=160, gap=10)
    for figure in figures:
        grid.metric(figure.name, figure.value, delta_description=figure.note, border=True, height="stretch")


def relay_badges(view: View, device: Device) -> None:
    card = st.card("Pumps and lights", key="relays", height="content")
    with card.container(horizontal=True, gap="xsmall"):
        for channel in device.relays:
            name = plain(channel.sensor.name)
            if channel.value is None or channel.stale(view.now):
                st.badge(f"{name}: unknown", icon=":material/help:", color="orange")
            elif channel.value:
                st.badge(f"{name}: on", icon=":material/toggle_on:", color="green")
            else:
                st.badge(f"{name}: off", icon=":material/toggle_off:", color="gray")
    with card:
        relay_notes(device)


def relay_notes(device: Device) -> None:
    sensors = [channel.sensor for channel in device.relays]
    if notes := [f"**{sensor.name}.** {sensor.note}" for sensor in sensors if sensor.note]:
        st.caption("  \n".join(notes))


def _state(view: View, status: DeviceStatus, channel: Channel) -> tuple[str | None, Colour]:
    if channel.value is None or channel.stale(view.now):
        return "Probe fault" if channel.faulty else "Out of date", "orange"
    for alert in status.alerts:
        same_probe = alert.kind == "flat_line" and alert.subject == channel.sensor.probe
        if (same_probe or alert.sensor == channel.sensor.key) and alert.kind in ALERT_WORDS:
            return ALERT_WORDS[alert.kind], "red" if alert.severity == "critical" else "orange"
    if channel.sensor.key == "reservoir_distance":
        percent = percent_full(channel, view.settings.reservoir)
        low = any(alert.kind == "reservoir_low" for alert in status.alerts)
        if percent is None:
            return "Level unknown", "orange"
        return f"{percent:.0f}% full", "orange" if low else "gray"
    target = band_at(view.now, view.settings.limits(channel.sensor), view.settings)
    if target == Band():
        return "No target", "gray"
    return ("On target", "green") if target.holds(channel.value) else ("Off target", "orange")


def _sparkline(view: View, channel: Channel) -> list[float] | None:
    """The last day in even steps, with a hole for each step that has no reading."""
    start = view.now - SPARKLINE_SPAN
    recent = line(view.store, channel, start, view.now)
    slots = [math.nan] * (SPARKLINE_SLOTS + 1)
    for time, value in zip(recent.times, recent.values, strict=True):
        if value is not None:
            slots[int(SPARKLINE_SLOTS * ((time - start) / SPARKLINE_SPAN))] = channel.sensor.shown(value)
    return slots if recent.values else None
