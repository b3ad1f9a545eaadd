"""The reservoir, the buffer pump and the waterings."""

from dataclasses import replace
from datetime import timedelta

import streamlit as st

from dashboard.charts.climate import sensor_chart, watering_chart
from dashboard.charts.frame import Period, show
from dashboard.figures import water_figures
from dashboard.permissions import may
from dashboard.shell import link_to
from dashboard.widgets.notices import nothing_in_range
from dashboard.widgets.tiles import figure_tiles
from greenhouse.config.sensors import Sensor
from greenhouse.readings.devices import Channel, Device
from greenhouse.readings.history import Line, line
from greenhouse.service.installation import View
from greenhouse.water.reservoir import USE_DAYS
from greenhouse.water.summary import water_week

LEVEL = Sensor(key="reservoir_level", name="Reservoir level", unit="%")


def water_section(view: View, device: Device, period: Period) -> None:
    water = water_week(view.store, device, view.settings, period.end)
    figures = water_figures(water, device, view.settings)
    if not figures:
        st.info(
            "No usable water readings at the end of this range. Choose another, or check the probes.",
            icon=":material/water_drop:",
        )
        return
    st.caption(f"Use, waterings and pump time are for the last {USE_DAYS} days of the range.")
    figure_tiles(figures)
    grid = st.grid(2, min_column_width=340)
    if reservoir := device.channels.get("reservoir_distance"):
        with grid.card(LEVEL.name, caption=view.settings.reservoir.describe()):
            _level_chart(view, reservoir, period)
            if may("configure"):
                link_to("settings", "Change the depth or direction", {"section": "Water"})
    if soil := device.channels.get("soil_moisture"):
        week = replace(period, start=max(period.start, period.end - timedelta(days=USE_DAYS)))
        moisture = line(view.store, soil, week.start, week.end)
        with grid.card("Waterings", caption="Each dot is a rise in soil moisture."):
            if moisture.values:
                chart = watering_chart(soil.sensor, moisture, water.waterings or [], week)
                show(chart, key="waterings", alt="Soil moisture, with each watering marked")
            else:
                nothing_in_range()


def _level_chart(view: View, channel: Channel, period: Period) -> None:
    distances, unusable = line(view.store, channel, period.start, period.end), channel.sensor.stuck_at
    levels = [
        None if distance is None or distance in unusable else view.settings.reservoir.percent_full(distance)
        for distance in distances.values
    ]
    if all(level is None for level in levels):
        nothing_in_range()
        return
    chart = sensor_chart(LEVEL, Line(distances.times, levels), [], period).update_yaxes(range=[0, 102])
    show(chart, key="reservoir-level", alt="How full the reservoir was over time")
