"""A model's report as charts."""

import plotly.graph_objects as go

from dashboard.charts.frame import BLUE, GREEN, GREY, tint
from dashboard.text import chart_text
from inference import label_name
from training.evaluation.report import Section


def tradeoff_chart(section: Section) -> go.Figure:
    figure = _shares("Answered confidently", "Right when confident")
    figure.add_scatter(
        x=[each.answered for each in section.tradeoffs],
        y=[each.right for each in section.tradeoffs],
        customdata=[each.threshold for each in section.tradeoffs],
        hovertemplate="Threshold %{customdata:.0%}: answers %{x:.0%}, of which %{y:.0%} right<extra></extra>",
        mode="lines",
        line={"color": GREEN, "width": 3},
    )
    return figure.update_yaxes(range=[min([0.85, *(each.right for each in section.tradeoffs)]) - 0.05, 1.01])


def reliability_chart(section: Section) -> go.Figure:
    figure = _with_diagonal(_shares("Confidence", "Right"))
    most = max((each.photos for each in section.reliability), default=1)
    return figure.add_scatter(
        x=[each.confidence for each in section.reliability],
        y=[each.right for each in section.reliability],
        customdata=[each.photos for each in section.reliability],
        hovertemplate="%{x:.0%} sure, %{y:.0%} right, %{customdata} photos<extra></extra>",
        mode="markers",
        cliponaxis=False,
        marker={
            "color": BLUE,
            "size": [6 + 18 * (each.photos / most) ** 0.5 for each in section.reliability],
        },
    )


def roc_chart(section: Section) -> go.Figure:
    false_alarms, caught = zip(*section.roc, strict=True)
    return _with_diagonal(_shares("Healthy leaves called sick", "Sick leaves caught")).add_scatter(
        x=false_alarms,
        y=caught,
        hovertemplate="Catches %{y:.0%} with %{x:.0%} false alarms<extra></extra>",
        mode="lines",
        line={"color": GREEN, "width": 3},
    )


def confusion_chart(section: Section) -> go.Figure:
    """Columns are numbered, as their names would not fit on a phone."""
    names = [chart_text(label_name(score.label)) for score in section.classes]
    numbers = [str(number + 1) for number in range(len(names))]
    columns = [f"({number})" for number in numbers]
    rows = [f"{name} {column}" for name, column in zip(names, columns, strict=True)]
    counts = [[str(count or "") for count in row] for row in section.confusion]
    cells = go.Heatmap(
        z=[[count / max(1, sum(row)) for count in row] for row in section.confusion],
        x=columns,
        y=rows,
        text=counts,
        hoverinfo="skip",
        colorscale=[[0, tint(GREY, 0.06)], [1, tint(GREEN, 0.3)]],
        showscale=False,
        xgap=2,
        ygap=2,
    )
    # A heat map's own text would not take the theme's colour.
    figures = go.Scatter(
        x=columns * len(rows),
        y=[row for row in rows for _ in columns],
        text=[count for row in counts for count in row],
        mode="text",
        textfont={"size": 12, "weight": "bold"},
        hoverinfo="skip",
    )
    axis = {"type": "category", "fixedrange": True, "showgrid": False, "tickangle": 0, "dtick": 1}
    span = [-0.5, len(names) - 0.5]
    across = {"title": "The model's answer, by class number", "tickvals": columns, "ticktext": numbers}
    return go.Figure([cells, figures]).update_layout(
        height=70 + 28 * len(names),
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        showlegend=False,
        xaxis=axis | across | {"range": span, "tickfont": {"size": 10}},
        yaxis=axis | {"range": span[::-1], "tickfont": {"size": 11}},
    )


def _shares(across: str, up: str) -> go.Figure:
    axis = {"tickformat": ".0%", "range": [-0.02, 1.04], "fixedrange": True, "zeroline": False}
    return go.Figure(
        layout={
            "height": 280,
            "margin": {"l": 0, "r": 12, "t": 12, "b": 0},
            "showlegend": False,
            "dragmode": False,
            "xaxis": axis | {"title": across},
            "yaxis": axis | {"title": up},
        }
    )


def _with_diagonal(figure: go.Figure) -> go.Figure:
    line = {"color": GREY, "dash": "dash", "width": 1}
    return figure.add_scatter(x=[0, 1], y=[0, 1], mode="lines", line=line, hoverinfo="skip")
