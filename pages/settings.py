"""How is this greenhouse set up, and who is told when something is wrong?"""

import streamlit as st

from dashboard.context import current_view, installation
from dashboard.widgets.settings.devices import devices_form
from dashboard.widgets.settings.greenhouse import connection_card, greenhouse_form
from dashboard.widgets.settings.notifications import notifications_section
from dashboard.widgets.settings.saving import confirm_saved
from dashboard.widgets.settings.targets import targets_form
from dashboard.widgets.settings.water import water_form
from greenhouse.settings import load_settings

view = current_view()
# The view's settings have the demo's crop while it shows.
settings = load_settings(installation().home)
confirm_saved()

general, devices, targets, water, notifications = st.container(width=760).tabs(
    ["General", "Devices", "Targets", "Water", "Notifications"],
    key="section",
    on_change="rerun",
    bind="query-params",
)
if general.open:
    with general:
        greenhouse_form(view, settings)
        connection_card(view, settings)
if devices.open:
    with devices:
        devices_form(view, settings)
if targets.open:
    with targets:
        targets_form(view, settings)
if water.open:
    with water:
        water_form(settings)
if notifications.open:
    with notifications:
        notifications_section(view, settings)
