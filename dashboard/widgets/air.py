"""What the air has meant for the plants: disease pressure, dryness, dew and warmth."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.charts.climate import sensor_chart
from dashboard.charts.frame import Period, show
from dashboard.charts.pressure import humid_hours_chart, pressure_chart
from dashboard.figures import air_figures
from dashboard.text import plain
from dashboard.widgets.filters import whole_days
from dashboard.widgets.notices import nothing_in_range
from dashboard.widgets.tiles import figure_tiles
from dashboard.wording import limits_words
from greenhouse.climate.air import DEW_POINT, VPD, VPD_LIMITS, Air
from greenhouse.climate.days import HUMID_FROM
from greenhouse.climate.pressure import Level, Pressure, outlook
from greenhouse.readings.daylight import band_steps
from greenhouse.readings.devices import Device
from greenhouse.readings.history import thinned
from greenhouse.service.installation import View
from greenhouse.times import day_start, to_seconds
from greenhouse.wording import count

LEVEL_BADGES: dict[Level, str] = {
    "high": ":red-badge[High]",
    "raised": ":orange-badge[Raised]",
    "unknown": ":gray-badge[Unknown]",
    "low": ":green-badge[Low]",
}
LEAST_DAYS = timedelta(days=6)


def air_section(view: View, device: Device, period: Period) -> None:
    month = outlook(view.store, device, view.settings, period.end)
    if month is None:
        st.info(
            "This needs usable temperature and humidity. Choose a later day, or check the probe.",
            icon=":material/air:",
        )
        return
    earliest = day_start(month.days[0].day, view.zone)
    daily = whole_days(replace(period, start=max(earliest, min(period.start, period.end - LEAST_DAYS))))
    days = [day for day in month.days if day.day >= daily.start.date()]
    if month.pressures:
        _pressure_card(month.pressures, daily)
    else:
        st.caption(f"The disease models are for tomato, and do not apply to {plain(view.settings.crop)}.")
    st.subheader(f"The air over {count(len(days), 'day')}", anchor=False)
    figure_tiles(air_figures(days, view.settings))
    grid = st.grid(3, min_column_width=340)
    with grid.card("Humid hours", caption=f"At {HUMID_FROM}% humidity or more, when leaves may be wet."):
        show(humid_hours_chart(days, daily), key="humid-hours", alt="Humid and unknown hours by day")
    _derived_cards(view, grid, month.air, replace(period, start=max(earliest, period.start)))


def _pressure_card(pressures: Sequence[Pressure], period: Period) -> None:
    caption = "The climate shows that a disease is possible, never that it is there. It is no order to spray."
    with st.card("Disease pressure", caption=caption):
        words, chart = st.columns(2, gap="medium")
        for pressure in sorted(pressures, key=lambda each: list(LEVEL_BADGES).index(each.level)):
            remedy = f"  \n:material/arrow_forward: {pressure.remedy}" if pressure.level != "low" else ""
            words.markdown(f"{LEVEL_BADGES[pressure.level]} **{pressure.name}**  \n{pressure.reason}{remedy}")
        with chart:
            show(pressure_chart(pressures, period), key="pressure", alt="Each disease's pressure by day")
            st.caption("Days run from midnight to midnight, and today is provisional.")


def _derived_cards(view: View, grid: DeltaGenerator, air: Air, period: Period) -> None:
    limits = VPD_LIMITS.get(view.settings.crop)
    drying = "How strongly the air dries the leaves."
    cards = (
        (VPD, air.vpd, limits, f"{drying} {limits_words(VPD, limits)}" if limits else drying),
        (view.settings.in_units(DEW_POINT), air.dew_point, None, "Dew forms on any leaf colder than this."),
    )
    for sensor, trace, own_limits, caption in cards:
        good = trace.good()
        points = list(zip(good.times.tolist(), good.values.tolist(), strict=True))
        line = thinned([point for point in points if point[0] >= to_seconds(period.start)], trace.hold)
        with grid.card(sensor.name, caption=caption):
            if line.values:
                steps = band_steps(period.start, period.end, own_limits, view.settings) if own_limits else []
                show(
                    sensor_chart(sensor, line, steps, period), key=sensor.key, alt=f"{sensor.name} over time"
                )
            else:
                nothing_in_range()
