"""How is this greenhouse set up, who may sign in, and who is told when something is wrong?"""

from collections.abc import Callable

import streamlit as st

from dashboard.context import current_view, installation
from dashboard.permissions import allowed, current_person
from dashboard.widgets.settings.account import account_section
from dashboard.widgets.settings.devices import devices_form
from dashboard.widgets.settings.greenhouse import general_section
from dashboard.widgets.settings.notifications import notifications_section
from dashboard.widgets.settings.people import people_section
from dashboard.widgets.settings.saving import confirm_saved
from dashboard.widgets.settings.storage import storage_section
from dashboard.widgets.settings.targets import targets_form
from dashboard.widgets.settings.water import water_form
from greenhouse.config.settings import load_settings

view = current_view()
confirm_saved()

sections: dict[str, Callable[[], None]] = {}
if allowed("configure"):
    # The view's settings have the demo's crop while it shows.
    settings = load_settings(installation().home)
    sections = {
        "General": lambda: general_section(view, settings),
        "Devices": lambda: devices_form(view, settings),
        "Targets": lambda: targets_form(view, settings),
        "Water": lambda: water_form(settings),
        "Notifications": lambda: notifications_section(view, settings),
        "Storage": lambda: storage_section(view, settings),
        "People": lambda: people_section(settings),
    }
if current_person().has_account:
    sections["Account"] = account_section

if sections:
    tabs = st.container(width=760).tabs(list(sections), key="section", on_change="rerun", bind="query-params")
    for tab, draw in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab:
                draw()
