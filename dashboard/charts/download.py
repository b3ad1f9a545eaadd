"""The points of any chart, as a table to download."""

import html
import re
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import Any
from zoneinfo import ZoneInfo

import plotly.graph_objects as go

Row = dict[str, Any]
Points = list[tuple[Any, Any]]


def chart_table(figure: go.Figure, title: str) -> tuple[list[str], list[Row]]:
    """The columns, and one row a point, as drawn. Guides and unseen click targets are left out."""
    rows: list[Row] = []
    for trace in figure.data:
        if trace.type == "heatmap":
            rows += _counts(trace)
        elif trace.meta and "edges" in trace.meta:
            for name, edge in zip(trace.meta["edges"], _edges(trace), strict=True):
                rows += _rows(edge, figure.layout, _plain(name))
        elif trace.yaxis != "y2" and (trace.name or trace.hovertemplate):
            name = trace.meta["series"] if trace.meta else trace.name or title
            rows += _rows(_points(trace), figure.layout, _plain(name))
    return list(rows[0]) if rows else [], rows


def _edges(band: Any) -> tuple[Points, Points]:
    """Each piece of a band runs out along its lows and back along its highs."""
    lows: Points = []
    highs: Points = []
    for known, run in groupby(zip(band.x, band.y, strict=True), lambda point: point[1] is not None):
        piece = list(run) if known else []
        lows += piece[: len(piece) // 2]
        highs += reversed(piece[len(piece) // 2 :])
    return lows, highs


def _points(trace: Any) -> Points:
    # A marker that only says when something happened keeps its figure beside it.
    marker_only = trace.customdata is not None and "%{y" not in (trace.hovertemplate or "%{y")
    values = trace.customdata if marker_only else trace.y
    return [(x, y) for x, y in zip(trace.x, values, strict=True) if x is not None and y is not None]


def _rows(points: Points, layout: Any, name: str) -> Iterator[Row]:
    if layout.xaxis.type != "date":
        yield from ({layout.xaxis.title.text: x, layout.yaxis.title.text: y} for x, y in points)
        return
    zone = ZoneInfo(layout.meta["zone"])
    row_names = dict(zip(layout.yaxis.tickvals or (), layout.yaxis.ticktext or (), strict=True))
    before: datetime | None = None
    for x, y in points:
        time = datetime.fromisoformat(x).replace(tzinfo=zone)
        # The axis shows the repeated hour twice over, so a line that steps back has entered its second run.
        if before and not row_names and (time <= before or before.fold):
            again = time.replace(fold=1)
            time = again if again.utcoffset() != time.utcoffset() else time
        before = time
        series, value = (_plain(row_names[y]), name) if row_names else (name, y)
        unit = _plain(layout.yaxis.ticksuffix or "")
        yield {"time": time.isoformat(), "series": series, "value": value, "unit": unit}


def _counts(trace: Any) -> Iterator[Row]:
    names = [_plain(name).removesuffix(f" {number}") for name, number in zip(trace.y, trace.x, strict=True)]
    for truth, counts in zip(names, trace.text, strict=True):
        for answer, photos in zip(names, counts, strict=True):
            yield {"true class": truth, "answer": answer, "photos": int(photos or 0)}


def _plain(text: str) -> str:
    return html.unescape(re.sub("<br>", " ", text)).strip()
