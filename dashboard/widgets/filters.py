"""Choices that narrow a page. Each lives in the address, so a view can be bookmarked or sent."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import TypeVar

import streamlit as st

from dashboard.charts.frame import Period
from dashboard.wording import moment
from greenhouse.readings.cameras import Camera
from greenhouse.readings.devices import Device
from greenhouse.service.installation import View
from greenhouse.times import day_start

RANGES = {
    "Hour": timedelta(hours=1),
    "Day": timedelta(days=1),
    "Week": timedelta(days=7),
    "Month": timedelta(days=30),
    "Year": timedelta(days=365),
    "All": None,
}
Choice = TypeVar("Choice", Device, Camera)


def choose_device(devices: Sequence[Device]) -> Device:
    return _choose("Rig", devices)


def choose_camera(cameras: Sequence[Camera]) -> Camera:
    return _choose("Camera", cameras)


def _choose(label: str, choices: Sequence[Choice]) -> Choice:
    """Asks only when there is more than one. The first is the default."""
    if len(choices) == 1:
        return choices[0]
    by_key = {each.key: each for each in choices}
    # By key, so that the order does not change each time another one reports.
    keys = sorted(by_key)
    key = st.selectbox(
        label,
        keys,
        index=keys.index(choices[0].key),
        format_func=lambda key: by_key[key].name,
        key=label.lower(),
        bind="query-params",
        persist_state="session",
        width=320,
    )
    return by_key[key]


def choose_period(
    view: View, first: datetime, last: datetime, *, ranges: Sequence[str], default: str
) -> Period:
    """A stretch of the history that runs from `first` to `last`."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        name = st.segmented_control(
            "Range",
            ranges,
            default=default,
            required=True,
            key="range",
            bind="query-params",
            label_visibility="collapsed",
            size="small",
        )
        with st.popover("Earlier", icon=":material/history:", type="tertiary", size="small"):
            until = choose_day("Show up to", "until", view, first)
    end = min(view.now, day_start(until + timedelta(1), view.zone)) if until else view.now
    length = RANGES[name]
    if until:
        st.caption(f"Up to {moment(end, view.zone)}. Clear the date under Earlier to come back to now.")
    elif length and last < end - length:
        end = last
        st.warning(
            f"Nothing has come since {moment(last, view.zone)}, so this ends there.",
            icon=":material/history:",
        )
    return Period(end - length if length else min(first, end - timedelta(hours=1)), end, view.zone)


def choose_day(label: str, key: str, view: View, first: datetime) -> date | None:
    """None until one is chosen, so that a page left open moves on with the days."""
    return st.date_input(
        label,
        None,
        min_value=min(first, view.now).astimezone(view.zone).date(),
        max_value=view.now.astimezone(view.zone).date() + timedelta(1),
        key=key,
        bind="query-params",
        format="YYYY-MM-DD",
        width=200,
    )


def whole_days(period: Period) -> Period:
    """Widened to midnights, so that no day's median rests on a part of that day."""
    first = period.start.astimezone(period.zone).date()
    last = (period.end - timedelta.resolution).astimezone(period.zone).date()
    return replace(
        period, start=day_start(first, period.zone), end=day_start(last + timedelta(1), period.zone)
    )
