"""Everything stored, or some days of it, as a download."""

from datetime import timedelta

import streamlit as st

from dashboard.widgets.downloads import download_buttons
from greenhouse.files.export import export_table
from greenhouse.service.installation import View
from greenhouse.times import day_start

KINDS = {"readings": "Readings", "frames": "Camera frames", "uploads": "Uploaded photos"}


def export_card(view: View) -> None:
    what = st.segmented_control(
        "What", list(KINDS), default="readings", format_func=KINDS.__getitem__, required=True, key="export"
    )
    with st.container(horizontal=True):
        first = st.date_input("First day", None, format="YYYY-MM-DD", width=150)
        last = st.date_input("Last day", None, format="YYYY-MM-DD", width=150)
    if first and last and first > last:
        st.error("The first day is after the last; change one of them.", icon=":material/error:")
        return
    start = day_start(first, view.zone) if first else None
    end = day_start(last + timedelta(1), view.zone) if last else None
    store = view.own_store if what == "uploads" else view.store
    name = "-".join(
        str(part) for part in ("leafwatch", store is not view.own_store and "demo", what, first, last) if part
    )
    with st.container(horizontal=True):
        download_buttons(lambda: export_table(store, what, view.zone, start, end), name, key="export")
    st.caption(
        "Leave the days empty for everything. Choose the button that writes numbers as your Excel does. "
        "Temperatures are in °C, and photos are not included."
    )
