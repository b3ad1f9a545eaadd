"""How do I see my own greenhouse?"""

import streamlit as st

from dashboard.context import current_view, installation
from dashboard.permissions import allowed
from dashboard.shell import end_page, go_to
from dashboard.widgets.connecting.form import PROPOSAL, connection_form
from dashboard.widgets.connecting.preview import preview
from greenhouse.config.settings import load_settings

view = current_view()
if not allowed("configure"):
    end_page()
with st.container(width=760):
    st.markdown(
        "Leafwatch works out where your rig keeps its readings in Firebase. It only reads, "
        "and nothing is saved until you have seen what it found."
    )
    connection_form(load_settings(installation().home))
    if PROPOSAL in st.session_state and preview(view, st.session_state[PROPOSAL]):
        go_to("overview")
