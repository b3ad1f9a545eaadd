"""Leaf health by day. In each chart a whole day's column can be clicked, and gives its date."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from itertools import cycle, groupby

import plotly.graph_objects as go

from dashboard.charts.frame import (
    AMBER,
    BLUE,
    GOLD,
    GREEN,
    GREY,
    RED,
    VIOLET,
    Period,
    add_band,
    noon,
    time_figure,
    tint,
)
from dashboard.text import chart_text
from dashboard.wording import chance, day_name, percent
from greenhouse.leaves.leaf_health import LeafHealth
from greenhouse.leaves.trends import DailySpread
from greenhouse.readings.history import MAX_POINTS
from greenhouse.wording import count
from inference import HEALTHY

DAY_MILLISECONDS = 86_400_000
MOST_MARKED_DAYS = 100


def severity_chart(health: LeafHealth, period: Period) -> go.Figure:
    figure = time_figure(period, height=320)
    series = (
        ("Lesion share", health.lesion, RED, "solid"),
        ("Brown, by the rig", health.rig_brown, GOLD, "solid"),
        ("Brown, by Leafwatch", health.brown, GREY, "dot"),
    )
    notes = _day_notes(health)
    for name, days, colour, dash in series:
        _add_daily(figure, name, days, colour, dash)
        for spread in days:
            notes[spread.day].append(f"{name}: {percent(spread.median)}")
    figure.update_layout(yaxis={"ticksuffix": "%", "rangemode": "tozero"})
    return _with_day_columns(figure, notes)


def confidence_chart(health: LeafHealth, threshold: float, period: Period) -> go.Figure:
    figure = time_figure(period, height=280)
    _add_daily(figure, "Confidence", health.confidence, BLUE)
    flagged = health.flagged[-MAX_POINTS:]
    figure.add_scatter(
        x=[period.on_axis(frame.time) for frame in flagged],
        y=[frame.confidence for frame in flagged],
        name="Flagged frame",
        mode="markers",
        marker={"symbol": "x-thin", "size": 6, "line": {"color": AMBER, "width": 1.5}},
    )
    figure.add_scatter(
        x=[period.on_axis(period.start), period.on_axis(period.end)],
        y=[threshold, threshold],
        name=f"Threshold, {chance(threshold)}",
        mode="lines",
        line={"color": GREY, "dash": "dash", "width": 1.5},
    )
    notes = _day_notes(health)
    for spread in health.confidence:
        notes[spread.day].append(f"Confidence: {chance(spread.median)}")
    figure.update_layout(yaxis={"tickformat": ".0%", "range": [0, 1.04]})
    return _with_day_columns(figure, notes)


def verdict_chart(
    verdicts: Mapping[date, Counter[str | None]], name_of: Callable[[str], str], period: Period
) -> go.Figure:
    figure = time_figure(period, height=280)
    notes = {day: [day_name(day)] for day in verdicts}
    colours = cycle((RED, VIOLET, BLUE, GOLD, AMBER))
    for label, _ in sum(verdicts.values(), Counter()).most_common():
        name = "Not sure" if label is None else chart_text(name_of(label))
        frames = {day: labels[label] for day, labels in verdicts.items() if labels[label]}
        figure.add_bar(
            x=[noon(day) for day in frames],
            y=list(frames.values()),
            name=name,
            width=0.8 * DAY_MILLISECONDS,
            marker_color=GREY if label is None else GREEN if label == HEALTHY else next(colours),
        )
        for day, number in frames.items():
            notes[day].append(f"{name}: {count(number, 'frame')}")
    figure.update_layout(barmode="stack", yaxis={"title": "Frames"})
    return _with_day_columns(figure, notes)


def _day_notes(health: LeafHealth) -> dict[date, list[str]]:
    return {day: [f"{day_name(day)}, {count(n, 'frame')}"] for day, n in health.frames_by_day.items()}


def _add_daily(
    figure: go.Figure, name: str, days: Sequence[DailySpread], colour: str, dash: str = "solid"
) -> None:
    """The median as a line and the middle half of the frames as a band. Both break at missing days."""
    if not days:
        return
    by_run = groupby(enumerate(days), lambda pair: pair[1].day - timedelta(pair[0]))
    runs = [[spread for _, spread in run] for _, run in by_run]
    broken = [spread for run in runs for spread in (*run, None)]
    few = len(days) < MOST_MARKED_DAYS
    lows = [(noon(spread.day), spread.low) if spread else (None, None) for spread in broken]
    highs = [(noon(spread.day), spread.high) if spread else (None, None) for spread in broken]
    add_band(figure, lows, highs, colour, name)
    figure.add_scatter(
        x=[time for time, _ in lows],
        y=[spread.median if spread else None for spread in broken],
        name=name,
        # Many markers are slow to draw, but a line alone would hide a day between two gaps.
        mode="lines+markers" if few or any(len(run) == 1 for run in runs) else "lines",
        line={"color": colour, "width": 2, "dash": dash},
        marker={"size": 5 if few else 2},
        legendgroup=name,
    )


def _with_day_columns(figure: go.Figure, notes: Mapping[date, list[str]]) -> go.Figure:
    """Lays an unseen bar over each day, since a marker is too small for a finger."""
    figure.update_traces(hoverinfo="skip", unselected={"marker": {"opacity": 1}})
    figure.add_bar(
        x=[noon(day) for day in notes],
        y=[1] * len(notes),
        yaxis="y2",
        width=DAY_MILLISECONDS,
        customdata=[[day.isoformat()] for day in notes],
        hovertext=["<br>".join(lines) for lines in notes.values()],
        hoverinfo="text",
        marker={"color": tint(GREY, 0), "line": {"width": 0}},
        selected={"marker": {"color": tint(GREY, 0.25)}},
        showlegend=False,
    )
    unseen_axis = {"overlaying": "y", "range": [0, 1], "visible": False, "fixedrange": True}
    return figure.update_layout(showlegend=True, hovermode="closest", yaxis2=unseen_axis)
