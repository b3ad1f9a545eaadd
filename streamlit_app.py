"""The entry for `streamlit run streamlit_app.py`. The `leafwatch` command starts the same app."""

import streamlit as st

from dashboard.server import app_options
from dashboard.shell import main

# Streamlit looks for this very call. Without it there is no recorder and no gate, and the pages show nothing.
app = st.App(main, **app_options())
