"""Disease pressure and humid hours, by day."""

from collections.abc import Sequence

import plotly.graph_objects as go

from dashboard.charts.frame import AMBER, BLUE, GREEN, GREY, RED, Period, noon, time_figure, tint
from dashboard.wording import day_name
from greenhouse.climate.days import AirDay
from greenhouse.climate.pressure import Level, Pressure

MARKS: dict[Level, tuple[str, str, int]] = {
    "low": (GREEN, "circle", 5),
    "raised": (AMBER, "triangle-up", 10),
    "high": (RED, "square", 9),
    "unknown": (GREY, "circle-open", 7),
}


def pressure_chart(pressures: Sequence[Pressure], period: Period) -> go.Figure:
    figure = time_figure(period, height=110 + 30 * len(pressures))
    scale = 1 if (period.end - period.start).days <= 14 else 0.7
    for level, (colour, symbol, size) in MARKS.items():
        marks = [
            (noon(day), row, f"{pressure.name}, {day_name(day)}<br>{level.capitalize()}: {words}")
            for row, pressure in enumerate(pressures)
            for day, (own, words) in pressure.days.items()
            if own == level
        ]
        if marks:
            days, rows, notes = zip(*marks, strict=True)
            figure.add_scatter(
                x=days,
                y=rows,
                name=level.capitalize(),
                mode="markers",
                marker={"color": colour, "symbol": symbol, "size": size * scale},
                hovertext=notes,
                hoverinfo="text",
            )
    names = [pressure.name.replace(" and ", ",<br>") for pressure in pressures]
    rows_axis = {"tickvals": list(range(len(names))), "ticktext": names, "range": [len(names) - 0.5, -0.5]}
    return figure.update_layout(showlegend=True, yaxis=rows_axis)


def humid_hours_chart(days: Sequence[AirDay], period: Period) -> go.Figure:
    figure = time_figure(period, height=240)
    bars = (
        ("Humid", BLUE, [day.humid.least for day in days]),
        ("Unknown", tint(GREY, 0.4), [day.humid.most - day.humid.least for day in days]),
    )
    for name, colour, hours in bars:
        figure.add_bar(
            x=[noon(day.day) for day in days],
            y=hours,
            name=name,
            marker_color=colour,
            hovertemplate=f"{name}, %{{x|%-d %b}}: %{{y:.1f}} h<extra></extra>",
        )
    hours_axis = {"ticksuffix": " h", "range": [0, 25], "dtick": 6}
    return figure.update_layout(barmode="stack", showlegend=True, yaxis=hours_axis)
