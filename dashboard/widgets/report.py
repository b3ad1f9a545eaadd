"""The weekly report, as a download."""

import streamlit as st

from dashboard.report.weekly import report_name, weekly_report
from greenhouse.service.installation import View
from greenhouse.times import utc_now


def report_button(view: View) -> None:
    st.download_button(
        "Weekly report",
        lambda: weekly_report(view.store, view.settings, utc_now(), demo=view.is_demo),
        report_name(view.now.astimezone(view.zone).date()),
        "text/html",
        icon=":material/download:",
        on_click="ignore",
    )
