"""What every chart shares: its colours, its time axis on the greenhouse's clock, and how it is shown."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from itertools import groupby
from textwrap import wrap
from typing import Any, Literal

import plotly.graph_objects as go
import streamlit as st

from dashboard.charts.download import chart_table
from dashboard.text import chart_text
from dashboard.widgets.downloads import download_buttons
from greenhouse.readings.diary import Entry

# Each reads on both the light and the dark theme.
GREEN, AMBER, BLUE, VIOLET, GOLD, RED = "#2E9A63", "#D0782B", "#4A8FD1", "#9A6FC4", "#C9A227", "#D1566E"
GREY = "#87948C"
# How many of the diary's names fit side by side on a phone.
NAMES_ACROSS = 7

Point = tuple[str | None, float | None]


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime
    zone: tzinfo
    # Drawn on every chart of the period.
    diary: tuple[Entry, ...] = ()

    def on_axis(self, time: datetime) -> str:
        """Plotly has no zones, and would read a number on the browser's clock."""
        return time.astimezone(self.zone).replace(tzinfo=None).isoformat(" ", "seconds")


def time_figure(period: Period, height: int) -> go.Figure:
    """An empty chart of the period. Its axes are fixed, so that a finger on it scrolls the page."""
    one_line_dates = 6 <= (period.end - period.start).days <= 45
    return go.Figure(
        layout={
            "height": height,
            "meta": {"zone": str(period.zone)},
            "margin": {"l": 0, "r": 19, "t": 8, "b": 32 if one_line_dates else 50},
            "showlegend": False,
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
            "dragmode": False,
            "xaxis": {
                "type": "date",
                "range": [period.on_axis(period.start), period.on_axis(period.end)],
                "fixedrange": True,
                "tickangle": 0,
                "hoverformat": "%-d %b %Y, %H:%M",
                "tickformatstops": [
                    {"dtickrange": [None, 86_399_999], "value": "%H:%M\n%-d %b"},
                    {"dtickrange": [86_400_000, 2_000_000_000], "value": "%-d %b"},
                    {"dtickrange": [2_000_000_001, None], "value": "%b\n%Y"},
                ],
            },
            "yaxis": {"fixedrange": True, "zeroline": False},
            **_diary_marks(period),
        }
    )


def _diary_marks(period: Period) -> dict[str, Any]:
    """A dotted line for each entry, named above the plot where there is room."""
    entries = [entry for entry in period.diary if period.start <= entry.time <= period.end]
    if not entries:
        return {}
    room = (period.end - period.start) / NAMES_ACROSS
    line = {"type": "line", "y0": 0, "y1": 1, "line": {"color": VIOLET, "width": 1, "dash": "dot"}}
    label = {"y": 1, "yanchor": "bottom", "showarrow": False, "font": {"size": 11}}
    shapes, annotations = [], []
    named: list[Entry] = []
    for entry in sorted(entries, key=lambda entry: entry.care in ("watered", "fed")):
        x = period.on_axis(entry.time)
        shapes.append(line | {"x0": x, "x1": x, "yref": "paper", "opacity": 0.8})
        if all(abs(other.time - entry.time) > room for other in named):
            named.append(entry)
            note = "<br>".join(map(chart_text, wrap(entry.note, 40))) or entry.name
            annotations.append(
                label | {"x": x, "yref": "paper", "text": entry.name.split()[0], "hovertext": note}
            )
    return {"shapes": shapes, "annotations": annotations, "margin_t": 20, "legend_y": 1.1}


def label_room(labels: Iterable[str]) -> int:
    """A margin that these fit in. Plotly widens one that is too narrow, but only by drawing twice."""
    return min(120, 18 + 6 * max(map(len, labels), default=0))


def add_band(
    figure: go.Figure,
    lows: Iterable[Point],
    highs: Iterable[Point],
    colour: str,
    group: str,
    edge_names: tuple[str, str] | None = None,
) -> None:
    """Shades from the lows to the highs, and breaks at each None. Named edges are drawn and downloaded."""
    outline: list[Point] = []
    for known, pairs in groupby(zip(lows, highs, strict=True), lambda pair: pair[0][1] is not None):
        if known:
            out, back = zip(*pairs, strict=True)
            outline += [*out, *reversed(back), (None, None)]
    figure.add_scatter(
        x=[x for x, _ in outline],
        y=[y for _, y in outline],
        mode="lines",
        line={"color": colour, "width": 0.6 if edge_names else 0},
        meta={"edges": edge_names} if edge_names else None,
        fill="toself",
        fillcolor=tint(colour, 0.18),
        hoverinfo="skip",
        legendgroup=group,
        showlegend=False,
    )


def noon(day: date) -> str:
    return f"{day} 12:00"


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def show(
    figure: go.Figure,
    *,
    key: str,
    alt: str,
    note: str = "",
    on_select: Callable[[], None] | Literal["ignore"] = "ignore",
) -> None:
    """Draws it over its note and download. `alt` says what it shows, and any detail follows a comma."""
    config = {"displayModeBar": False, "scrollZoom": False}
    st.plotly_chart(figure, key=key, alt=alt, config=config, on_select=on_select, selection_mode="points")
    if note:
        st.caption(note)
    title = alt.partition(",")[0].removesuffix(" over time")
    file_name = "-".join(re.findall(r"\w+", title.lower())) or "chart"
    with st.popover("Download", icon=":material/download:", type="tertiary", size="small", key=f"save-{key}"):
        download_buttons(lambda: chart_table(figure, title), file_name, key)
