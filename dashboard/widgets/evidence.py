"""How far to trust the model, from its report."""

import streamlit as st

from dashboard.charts import evidence as charts
from dashboard.charts.frame import show
from dashboard.text import plain
from dashboard.wording import chance
from greenhouse.wording import count
from inference import Policy
from training.evaluation import tables
from training.evaluation.policies import consequences
from training.evaluation.report import Report, Section


def trust_sentence(report: Report, policy: Policy) -> None:
    section = report.sections[0]
    result = consequences(section.answers, policy)
    if result.answered:
        right = chance(result.answered_right / result.answered)
        st.subheader(f"When it says that it is sure, it is right {right} of the time.", anchor=False)
        st.markdown(
            f"{plain(section.name)}: of {count(result.photos, 'test photo')}, "
            f"it answered {result.answered} and passed {result.to_a_person} to a person."
        )
    else:
        st.subheader("At this threshold it passes every photo to a person.", anchor=False)
    st.caption(f"{plain(report.method)} Photos from your own greenhouse may do better or worse.")


def show_table(table: tables.Table) -> None:
    if table.rows:
        st.markdown(f"**{plain(table.title)}**")
        cells = {plain(name): [plain(row[n]) for row in table.rows] for n, name in enumerate(table.columns)}
        st.table(cells, border="horizontal", hide_index=True)


def choose_section(report: Report) -> Section:
    by_name = {section.name: section for section in report.sections}
    if len(by_name) == 1:
        return report.sections[0]
    name = st.segmented_control(
        "Photos",
        by_name,
        default=report.sections[0].name,
        format_func=plain,
        required=True,
        key="photos",
        bind="query-params",
        label_visibility="collapsed",
        size="small",
    )
    return by_name[name]


def evidence(report: Report) -> None:
    st.header("The evidence", anchor=False)
    section = choose_section(report)
    grid = st.grid(2, min_column_width=330)
    with grid.container():
        show_table(tables.headline([section], "At the default threshold, with 95% intervals"))
    with grid.container():
        st.markdown("**Which classes it mixes up**")
        show(charts.confusion_chart(section), key="confusion", alt="True class by answer")
    curves = [
        ("The more it answers, the less often it is right", charts.tradeoff_chart),
        ("Honest confidence lies on the dashed line", charts.reliability_chart),
        *([("Telling sick from healthy", charts.roc_chart)] if section.roc else []),
    ]
    grid = st.grid(3, min_column_width=300)
    for title, chart in curves:
        with grid.container():
            st.markdown(f"**{title}**")
            show(chart(section), key=chart.__name__, alt=title)
    details = {
        "Class by class": tables.by_class(section),
        "Costly mistakes and lesion measurement": tables.figures(report),
        "Beside other classifiers": tables.alternatives([section]),
    } | {f"Another farm: {plain(farm.name)}": tables.other_farms([farm]) for farm in report.other_farms}
    for title, table in details.items():
        if table.rows:
            with st.expander(title):
                show_table(table)
