"""How do I bring my own logs and photos in, and take everything out?"""

import streamlit as st

from dashboard.context import current_view
from dashboard.permissions import allowed, may
from dashboard.widgets.files.exporting import export_card
from dashboard.widgets.files.importing import import_form, show_outcomes
from dashboard.widgets.files.undoing import earlier_imports

view = current_view()
importing, exporting = st.container(width=760).tabs(
    ["Import", "Export"],
    default="Import" if may("configure") else "Export",
    key="section",
    on_change="rerun",
    bind="query-params",
)
if importing.open:
    with importing:
        if allowed("configure"):
            import_form(view)
            show_outcomes()
            earlier_imports(view)
if exporting.open:
    with exporting:
        export_card(view)
