"""A sensor against its target, and the relays' timeline."""

import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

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
    label_room,
    time_figure,
    tint,
)
from dashboard.text import chart_text
from greenhouse.config.sensors import Sensor
from greenhouse.readings.daylight import BandStep
from greenhouse.readings.history import Line, Ranges, Span
from greenhouse.times import from_seconds
from greenhouse.water.waterings import Watering

# Colour alone does not tell lines apart.
RIG_STYLES = (
    (BLUE, "solid"),
    (AMBER, "dash"),
    (GREEN, "dot"),
    (VIOLET, "dashdot"),
    (RED, "longdash"),
    (GOLD, "longdashdot"),
)


def sensor_chart(
    sensor: Sensor, readings: Line | Ranges, target: Sequence[BandStep], period: Period
) -> go.Figure:
    figure = time_figure(period, height=220)
    limits = [
        sensor.shown(limit) for step in target for limit in (step.low, step.high) if math.isfinite(limit)
    ]
    shown = _add_readings(figure, sensor, readings, period, BLUE, "solid", sensor.name) + limits
    room = 0.12 * (max(shown) - min(shown)) or 1
    bottom, top = min(shown) - room, max(shown) + room
    if limits:
        # One shape for all the steps, since the browser pays for each. Paths write a date's space as _.
        path = ""
        for step in target:
            left, right = (period.on_axis(time).replace(" ", "_") for time in (step.start, step.end))
            low, high = max(bottom, sensor.shown(step.low)), min(top, sensor.shown(step.high))
            path += f"M{left},{low:f}H{right}V{high:f}H{left}Z"
        band = {"path": path, "fillcolor": tint(GREEN, 0.13), "line": {"width": 0}, "layer": "below"}
        figure.layout.shapes += ({"type": "path", **band},)
    figure.layout.yaxis.range = bottom, top
    figure.layout.margin.l = label_room(
        [sensor.format(0), *(f"{end:.0f} {sensor.unit}" for end in (bottom, top))]
    )
    return figure


def comparison_chart(
    sensor: Sensor, rigs: Mapping[int, tuple[str, Line | Ranges]], period: Period
) -> go.Figure:
    """Each rig's name and readings, under its place among those compared."""
    figure = time_figure(period, height=250)
    for place, (name, readings) in rigs.items():
        colour, dash = RIG_STYLES[place % len(RIG_STYLES)]
        _add_readings(figure, sensor, readings, period, colour, dash, name)
    return figure.update_layout(showlegend=True, margin_t=32)


def _add_readings(
    figure: go.Figure,
    sensor: Sensor,
    readings: Line | Ranges,
    period: Period,
    colour: str,
    dash: str,
    name: str,
) -> list[float]:
    """Gives the values as they are drawn."""

    def drawn(line: Line) -> tuple[list[str], list[float | None]]:
        values = [None if value is None else round(sensor.shown(value), 6) for value in line.values]
        return [period.on_axis(time) for time in line.times], values

    name, unit = chart_text(name), f" {chart_text(sensor.unit)}".rstrip()
    number = f":,.{sensor.decimals}f"
    hover, more = f"%{{y{number}}}{unit}", {}
    times, values = drawn(readings.mean if isinstance(readings, Ranges) else readings)
    extremes = values
    if isinstance(readings, Ranges):
        (low_times, lows), (high_times, highs) = drawn(readings.low), drawn(readings.high)
        extremes = lows + highs
        edges = f"{name}, lowest in {readings.hours} h", f"{name}, highest in {readings.hours} h"
        lower, upper = zip(low_times, lows, strict=True), zip(high_times, highs, strict=True)
        add_band(figure, lower, upper, colour, name, edges)
        hover = f"Mean {hover}<br>%{{customdata[0]{number}}} to %{{customdata[1]{number}}}{unit}"
        more = {
            "customdata": list(zip(lows, highs, strict=True)),
            "meta": {"series": f"{name}, mean of {readings.hours} h"},
        }
    figure.add_scatter(
        x=times,
        y=values,
        name=name,
        legendgroup=name,
        mode="lines",
        line={"color": colour, "width": 1.8, "dash": dash},
        hovertemplate=f"{hover}<extra></extra>",
        **more,
    )
    # A trace of their own, since the browser draws even a marker of no size, and slowly.
    if lone := _lone_points(values):
        figure.add_scatter(
            x=[times[index] for index in lone],
            y=[values[index] for index in lone],
            mode="markers",
            marker={"color": colour, "size": 6},
            hoverinfo="skip",
            legendgroup=name,
            showlegend=False,
        )
    figure.layout.hovermode, figure.layout.yaxis.ticksuffix = "x", unit
    return [value for value in extremes if value is not None]


def _lone_points(values: Sequence[float | None]) -> list[int]:
    """The places of readings between two gaps, which a line alone would hide."""
    known = [False, *(value is not None for value in values), False]
    return [index for index in range(len(values)) if known[index : index + 3] == [False, True, False]]


def watering_chart(soil: Sensor, line: Line, waterings: Sequence[Watering], period: Period) -> go.Figure:
    figure = sensor_chart(soil, line, [], period)
    return figure.add_scatter(
        x=[period.on_axis(from_seconds(watering.time)) for watering in waterings],
        y=[max(value or 0 for value in line.values)] * len(waterings),
        name="Watering",
        mode="markers",
        marker={"color": GREEN, "size": 8},
        customdata=[watering.rise for watering in waterings],
        hovertemplate="Watering: up %{customdata:.0f} points<extra></extra>",
    )


def relay_chart(relays: Sequence[tuple[Sensor, list[Span]]], period: Period) -> go.Figure:
    """A row a relay: thick where on, thin where off, and blank where nothing is known."""
    figure = time_figure(period, height=90 + 34 * len(relays))
    for name, on, colour, width in (("On", True, GREEN, 16), ("Off", False, GREY, 2)):
        times: list[str | None] = []
        rows: list[int | None] = []
        for row, (_, spans) in enumerate(relays):
            for start, end in _joined(span for span in spans if span.on == on):
                times += [period.on_axis(start), period.on_axis(end), None]
                rows += [row, row, None]
        figure.add_scatter(
            x=times,
            y=rows,
            name=name,
            # The tick at each end keeps a run of minutes visible in a chart of weeks.
            mode="lines+markers" if on else "lines",
            marker={"symbol": "line-ns", "size": 11, "line": {"color": colour, "width": 1}},
            line={"color": colour, "width": width},
            hovertemplate=f"{name} · %{{x}}<extra></extra>",
        )
    names = [chart_text(sensor.name) for sensor, _ in relays]
    return figure.update_layout(
        showlegend=True,
        margin={
            "l": label_room([sensor.name for sensor, _ in relays]),
            "t": 56 if figure.layout.annotations else 42,
        },
        yaxis={
            "tickvals": list(range(len(relays))),
            "ticktext": names,
            "range": [len(relays) - 0.5, -0.5],
            "showgrid": False,
        },
    )


def _joined(spans: Iterable[Span]) -> list[tuple[datetime, datetime]]:
    """Over a long range, neighbours differ only in how much of them was on, which is not drawn."""
    joined: list[tuple[datetime, datetime]] = []
    for span in spans:
        start = joined.pop()[0] if joined and joined[-1][1] == span.start else span.start
        joined.append((start, span.end))
    return joined
