"""What every chart shares: its colours, its time axis on the greenhouse's clock, and how it is shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Literal

import plotly.graph_objects as go
import streamlit as st

# Each reads on both the light and the dark theme.
GREEN, AMBER, BLUE, VIOLET, GOLD, RED = "#2E9A63", "#D0782B", "#4A8FD1", "#9A6FC4", "#C9A227", "#D1566E"
GREY = "#87948C"


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime
    zone: tzinfo

    def on_axis(self, time: datetime) -> str:
        """Plotly has no zones, and would read a number on the browser's clock."""
        return time.astimezone(self.zone).replace(tzinfo=None).isoformat(" ", "seconds")


def time_figure(period: Period, height: int) -> go.Figure:
    """An empty chart of the period. Its axes are fixed, so that a finger on it scrolls the page."""
    return go.Figure(
        layout={
            "height": height,
            "margin": {"l": 0, "r": 8, "t": 8, "b": 0},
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
        }
    )


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def lone_point_sizes(values: Sequence[float | None]) -> list[int]:
    """Marker sizes that show a reading between two gaps, which a line alone would hide."""
    padded = [None, *values, None]
    return [
        6 if before is None and after is None else 0
        for before, after in zip(padded, padded[2:], strict=False)
    ]


def show(
    figure: go.Figure, *, key: str, alt: str, on_select: Callable[[], None] | Literal["ignore"] = "ignore"
) -> None:
    config = {"displayModeBar": False, "scrollZoom": False}
    st.plotly_chart(figure, key=key, alt=alt, config=config, on_select=on_select, selection_mode="points")
