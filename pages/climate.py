"""What have the sensors and pumps been doing, and what does it mean for the plants?"""

import streamlit as st

from dashboard.context import current_view
from dashboard.widgets.air import air_section
from dashboard.widgets.diary import diary_entries, with_diary
from dashboard.widgets.filters import RANGES, choose_device, choose_period
from dashboard.widgets.history import choose_sensors, relay_card, sensor_cards
from dashboard.widgets.notices import connection_notice, no_readings_yet
from dashboard.widgets.water import water_section
from dashboard.wording import ago, zone_name
from greenhouse.devices import list_devices
from greenhouse.health import source_health

view = current_view()
connection_notice(view, source_health(view.store))
devices = list_devices(view.store, view.settings)
if not devices:
    no_readings_yet()
    st.stop()

device = choose_device(devices)
period = choose_period(view, device.first_seen, device.last_seen, ranges=list(RANGES), default="Week")
period = with_diary(view, period)

sensors, air, water, diary = st.tabs(
    ["Sensors", "Air and disease", "Water", "Diary"], key="section", on_change="rerun", bind="query-params"
)
if sensors.open:
    with sensors:
        channels = choose_sensors(device)
        st.caption(
            f"Last reading {ago(device.last_seen, view.now)}. Charts are in {zone_name(view.zone)}, "
            "and break where there was no usable reading."
        )
        sensor_cards(view, channels, period)
        if device.relays:
            relay_card(view, device, period)
if air.open:
    with air:
        air_section(view, device, period)
if water.open:
    with water:
        water_section(view, device, period)
if diary.open:
    with diary:
        diary_entries(view, period)
