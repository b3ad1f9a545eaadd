"""What have the sensors and pumps been doing, and what does it mean for the plants?"""

import streamlit as st

from dashboard.context import current_view
from dashboard.shell import end_page
from dashboard.widgets.air import air_section
from dashboard.widgets.devices import comparison
from dashboard.widgets.diary import diary_entries, with_diary
from dashboard.widgets.filters import RANGES, choose_device, choose_period
from dashboard.widgets.history import choose_sensors, how_to_read, relay_card, sensor_cards
from dashboard.widgets.notices import connection_notice, no_readings_yet
from dashboard.widgets.water import water_section
from dashboard.wording import ago
from greenhouse.readings.devices import list_devices
from greenhouse.readings.source_health import source_health
from greenhouse.water.summary import WATER_CHANNELS

view = current_view()
connection_notice(view, source_health(view.store))
devices = list_devices(view.store, view.settings)
if not devices:
    no_readings_yet()
    end_page()

device = choose_device(devices)
view = view.for_device(device.key)
period = choose_period(view, device.first_seen, device.last_seen, ranges=list(RANGES), default="Week")
period = with_diary(view, period)

has = device.channels.keys()
offered = {
    "Sensors": True,
    "Compare": len(devices) > 1,
    "Air and disease": has >= {"temperature", "humidity"},
    "Water": bool(has & WATER_CHANNELS),
    "Diary": True,
}
names = [name for name in offered if offered[name]]
tabs = st.tabs(names, key="section", on_change="rerun", bind="query-params")
name, tab = next(
    ((name, tab) for name, tab in zip(names, tabs, strict=True) if tab.open), (names[0], tabs[0])
)
with tab:
    if name == "Sensors":
        channels = choose_sensors(device) if len(device.sensors) > 1 else device.sensors
        st.caption(f"Last reading {ago(device.last_seen, view.now)}. {how_to_read(period)}")
        sensor_cards(view, channels, period)
        if device.relays:
            relay_card(view, device, period)
    elif name == "Compare":
        comparison(view, devices, period)
    elif name == "Air and disease":
        air_section(view, device, period)
    elif name == "Water":
        water_section(view, device, period)
    else:
        diary_entries(view, period)
