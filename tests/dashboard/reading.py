"""Reads what a page shows from Streamlit's AppTest."""

import json
import re

TEXT_KINDS = ("title", "header", "markdown", "caption", "success", "info", "warning", "error")


def unescaped(markdown):
    return re.sub(r"\\(.)", r"\1", markdown)


def words(app):
    return "\n".join(unescaped(element.value) for kind in TEXT_KINDS for element in app.get(kind))


def tile(app, label):
    return next(metric for metric in app.metric if unescaped(metric.label) == label)


def charts(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def trace(app, name):
    return next(trace for chart in charts(app) for trace in chart["data"] if trace.get("name") == name)
