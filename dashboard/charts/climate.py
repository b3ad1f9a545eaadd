"""A sensor against its target, and the relays' timeline."""

from collections.abc import Sequence

import plotly.graph_objects as go

from dashboard.charts.frame import BLUE, GREEN, GREY, Period, lone_point_sizes, time_figure, tint
from dashboard.text import chart_text
from greenhouse.history import Line, Span
from greenhouse.sensors import Band, Sensor


def sensor_chart(sensor: Sensor, line: Line, target: Band | None, period: Period) -> go.Figure:
    figure = time_figure(period, height=210)
    unit = f" {chart_text(sensor.unit)}".rstrip()
    figure.add_scatter(
        x=[period.on_axis(time) for time in line.times],
        y=line.values,
        mode="lines+markers",
        line={"color": BLUE, "width": 1.8},
        marker={"size": lone_point_sizes(line.values), "opacity": 1, "line": {"width": 0}},
        hovertemplate=f"%{{y:,.{sensor.decimals}f}}{unit}<extra></extra>",
    )
    shown = [value for value in (*line.values, *(target or ())) if value is not None]
    room = 0.12 * (max(shown) - min(shown)) or 1
    bottom, top = min(shown) - room, max(shown) + room
    figure.update_layout(hovermode="x", yaxis={"range": [bottom, top], "ticksuffix": unit})
    if target:
        figure.add_shape(
            type="rect",
            xref="paper",
            x0=0,
            x1=1,
            y0=bottom if target.low is None else target.low,
            y1=top if target.high is None else target.high,
            fillcolor=tint(GREEN, 0.13),
            line_width=0,
            layer="below",
        )
    return figure


def relay_chart(relays: Sequence[tuple[Sensor, list[Span]]], period: Period) -> go.Figure:
    """A row a relay: thick where on, thin where off, and blank where nothing is known."""
    figure = time_figure(period, height=90 + 34 * len(relays))
    for name, on, colour, width in (("On", True, GREEN, 16), ("Off", False, GREY, 2)):
        times: list[str | None] = []
        rows: list[int | None] = []
        for row, (_, spans) in enumerate(relays):
            for span in spans:
                if span.on == on:
                    times += [period.on_axis(span.start), period.on_axis(span.end), None]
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
        yaxis={
            "tickvals": list(range(len(relays))),
            "ticktext": names,
            "range": [len(relays) - 0.5, -0.5],
            "showgrid": False,
        },
    )
