"""Is it getting worse? The sentence, the figures and the charts."""

from collections.abc import Sequence
from datetime import date
from functools import partial

import plotly.graph_objects as go
import streamlit as st

from dashboard.charts.frame import Period, show
from dashboard.charts.leaves import confidence_chart, severity_chart, verdict_chart
from dashboard.widgets.frames import open_day
from dashboard.wording import MISSING, day_name, percent, rig_label_name
from greenhouse.leaves.leaf_health import LeafHealth
from greenhouse.leaves.lesion_growth import NOTICEABLE_POINTS
from greenhouse.leaves.trends import TOP_GRADE, horsfall_barratt, progress, recent_change
from greenhouse.wording import count
from inference import label_name


def trend_sentence(health: LeafHealth, moves: Sequence[date]) -> None:
    if moves:
        st.caption(
            f"The camera was moved on {day_name(moves[-1])}, so the trend starts afresh after that day."
        )
    change = recent_change(health.lesion or health.rig_brown)
    if change is None:
        st.info("A trend needs readable frames from two days of one week.", icon=":material/hourglass_empty:")
        return
    before, latest = change
    what = "Lesion share" if health.lesion else "The rig's brown percentage, which counts soil too,"
    figures = (
        f"{percent(latest.median)} on {day_name(latest.day)}, "
        f"against {percent(before.median)} on {day_name(before.day)}."
    )
    rise = latest.median - before.median
    if rise >= NOTICEABLE_POINTS:
        st.warning(f"**Getting worse.** {what} was {figures}", icon=":material/trending_up:")
    elif rise <= -NOTICEABLE_POINTS:
        st.info(
            f"**Less is showing.** {what} was {figures} Pruning and fallen leaves lower it too.",
            icon=":material/trending_down:",
        )
    else:
        st.info(f"**Steady.** {what} was {figures}", icon=":material/trending_flat:")


def trend_figures(health: LeafHealth) -> None:
    grid = st.grid(4, min_column_width=160, gap=10, key="tiles")
    tile = partial(grid.metric, border=True, height="stretch")
    lesion = health.lesion[-1] if health.lesion else None
    rig = health.rig_brown[-1] if health.rig_brown else None
    area = progress(health.lesion)
    tile(
        "Lesion share",
        percent(lesion.median if lesion else None),
        delta_description=f"of the leaf, {day_name(lesion.day)}" if lesion else "Needs photos",
        help="The share of the leaf that Leafwatch outlines as lesion, as the day's median.",
    )
    tile(
        "Severity grade",
        f"{horsfall_barratt(lesion.median)} of {TOP_GRADE}" if lesion else MISSING,
        delta_description="Horsfall-Barratt",
        help="0 is clean. Grades 1 to 5 end at 3, 6, 12, 25 and 50% of the leaf, and 11 is all of it.",
    )
    gap = f" The longest gap that it bridges is {count(area.longest_gap_days, 'day')}." if area else ""
    tile(
        "Disease so far",
        f"{area.area:,.0f}" if area else MISSING,
        delta_description=f"%-days over {count(area.days, 'day')} (AUDPC)"
        if area
        else "AUDPC needs two days",
        help=f"The area under the lesion curve. Compare only equal periods from one camera position.{gap}",
    )
    tile(
        "Brown, by the rig",
        percent(rig.median if rig else None),
        delta_description=f"of green, {day_name(rig.day)}" if rig else "Not reported",
        help="Brown pixels for each 100 green ones, over the whole frame. Soil, pots and wood count too.",
    )


def trend_charts(health: LeafHealth, threshold: float, period: Period) -> None:
    with st.card("Lesions and brown", caption="Each day's median and middle half. Tap a day for its frames."):
        chart = severity_chart(health, period)
        _clickable(chart, "severity", "Lesion share and brown percentage by day", _exclusions(health))
    grid = st.grid(2, min_column_width=340)
    if health.confidence:
        with grid.card("Confidence", caption="A flagged frame goes to an agronomist."):
            _clickable(confidence_chart(health, threshold, period), "confidence", "Confidence by day")
    if health.verdicts:
        with grid.card("Diagnosis", caption="Each day's readable frames."):
            _clickable(verdict_chart(health.verdicts, label_name, period), "verdicts", "Diagnoses by day")
    elif health.rig_verdicts:
        with grid.card("The rig's label", caption="Only a hint: the rig gives no confidence."):
            chart = verdict_chart(health.rig_verdicts, rig_label_name, period)
            _clickable(chart, "rig-verdicts", "The rig's labels by day")


def _clickable(figure: go.Figure, key: str, alt: str, note: str = "") -> None:
    def open_clicked_day() -> None:
        for point in st.session_state[key].selection.points:
            if "customdata" in point:
                open_day(point["customdata"][0])

    show(figure, key=key, alt=alt, note=note, on_select=open_clicked_day)


def _exclusions(health: LeafHealth) -> str:
    notes = []
    if health.left_out:
        notes.append(f"Left out as dark or unreadable: {count(health.left_out, 'frame')}.")
    if health.unexamined:
        notes.append(
            f"No photo yet for {count(health.unexamined, 'frame')}: the rig's figure counts, dark or not."
        )
    return " ".join(notes)
