"""A device's past, a card to each sensor."""

from collections.abc import Sequence

import streamlit as st

from dashboard.charts.climate import relay_chart, sensor_chart
from dashboard.charts.frame import Period, show
from dashboard.text import plain
from dashboard.widgets.tiles import relay_notes
from dashboard.wording import limits_words
from greenhouse.daylight import band_steps
from greenhouse.devices import Channel, Device
from greenhouse.history import line, relay_spans, summary
from greenhouse.installation import View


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
                st.markdown(
                    ":gray[No usable readings in this range. Choose a longer one, or check the probe.]"
                )
                continue
            target = band_steps(period.start, period.end, limits, view.settings)
            chart = sensor_chart(sensor, line(view.store, channel, period.start, period.end), target, period)
            low, mean, high = map(sensor.format, (figures.low, figures.mean, figures.high))
            show(chart, key=f"sensor-{channel.id}", alt=f"{sensor.name} over time, from {low} to {high}")
            st.caption(f"Low **{low}** · mean **{mean}** · high **{high}**")


def relay_card(view: View, device: Device, period: Period) -> None:
    relays = [(c.sensor, relay_spans(view.store, c, period.start, period.end)) for c in device.relays]
    with st.card("Pumps and lights", caption="Blank where nothing is known."):
        show(relay_chart(relays, period), key="relay-timeline", alt="When each pump and light was on")
        relay_notes(device)
