"""A device's past, a card to each sensor."""

from collections.abc import Sequence
from datetime import timedelta

import streamlit as st

from dashboard.charts.climate import relay_chart, sensor_chart
from dashboard.charts.frame import Period, show
from dashboard.text import plain
from dashboard.widgets.notices import nothing_in_range
from dashboard.widgets.tiles import relay_notes
from dashboard.wording import limits_words, zone_name
from greenhouse.readings.daylight import band_steps
from greenhouse.readings.devices import Channel, Device
from greenhouse.readings.history import Line, Ranges, daily_ranges, line, relay_spans, summary
from greenhouse.service.installation import View

# Past this, a day's rise and fall is too narrow to see, and a line becomes a solid block.
LONGEST_LINE = timedelta(days=45)


def readings_over(view: View, channel: Channel, period: Period) -> Line | Ranges:
    return (daily_ranges if _long(period) else line)(view.store, channel, period.start, period.end)


def how_to_read(period: Period) -> str:
    bands = " A line is the daily mean, and its band runs from the lowest reading to the highest."
    return (
        f"Charts are in {zone_name(period.zone)}, and break where there was no usable reading."
        f"{bands if _long(period) else ''}"
    )


def _long(period: Period) -> bool:
    return period.end - period.start > LONGEST_LINE


def choose_sensors(device: Device) -> list[Channel]:
    names = {channel.sensor.key: channel.sensor.name for channel in device.sensors}
    chosen = st.multiselect(
        "Sensors",
        names,
        format_func=names.__getitem__,
        placeholder="All sensors",
        key="sensors",
        bind="query-params",
        label_visibility="collapsed",
        width=520,
    )
    return [device.channels[key] for key in chosen] or device.sensors


def sensor_cards(view: View, channels: Sequence[Channel], period: Period) -> None:
    grid = st.grid(min(2, len(channels) or 1), min_column_width=340)
    for channel in channels:
        sensor = channel.sensor
        limits = view.settings.limits(sensor)
        with grid.card(plain(sensor.name), caption=limits_words(sensor, limits) or sensor.note or None):
            figures = summary(view.store, channel, period.start, period.end)
            if figures is None:
                nothing_in_range()
                continue
            target = band_steps(period.start, period.end, limits, view.settings)
            chart = sensor_chart(sensor, readings_over(view, channel, period), target, period)
            low, mean, high = map(sensor.format, (figures.low, figures.mean, figures.high))
            show(
                chart,
                key=f"sensor-{channel.id}",
                alt=f"{sensor.name} over time, from {low} to {high}",
                note=f"Low **{low}** · mean **{mean}** · high **{high}**",
            )


def relay_card(view: View, device: Device, period: Period) -> None:
    relays = [(c.sensor, relay_spans(view.store, c, period.start, period.end)) for c in device.relays]
    blurred = " Runs that are close together show as one." if _long(period) else ""
    with st.card("Pumps and lights", caption=f"Blank where nothing is known.{blurred}"):
        show(relay_chart(relays, period), key="relay-timeline", alt="When each pump and light was on")
        relay_notes(device)
