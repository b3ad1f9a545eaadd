"""Is anything wrong?"""

import streamlit as st

from dashboard.context import current_view
from dashboard.widgets.camera import latest_photos
from dashboard.widgets.diagnosis import disease_card
from dashboard.widgets.filters import choose_device
from dashboard.widgets.headline import headline
from dashboard.widgets.notices import connection_notice, no_readings_yet
from dashboard.widgets.tiles import relay_badges, sensor_tiles
from greenhouse.health import source_health
from greenhouse.leaf_health import latest_readable_frame
from greenhouse.pictures import list_pictures
from greenhouse.status import device_statuses

view = current_view()
health = source_health(view.store)
statuses = device_statuses(view.store, view.settings, view.now)
newest = list_pictures(view.store, "frame", limit=1)
readable = latest_readable_frame(view.store)

headline(view, statuses, readable, health)
connection_notice(view, health)

sensors, camera = st.columns([3, 2]) if newest else (st.container(), st.container())
with sensors:
    if statuses:
        device = choose_device([status.device for status in statuses])
        sensor_tiles(view, next(status for status in statuses if status.device is device))
        if device.relays:
            relay_badges(view, device)
    else:
        no_readings_yet()
with camera:
    if newest:
        latest_photos(view, newest[0], readable, health)
    else:
        st.caption("No camera frames yet. They show here once the rig's camera script runs.")
if readable and readable.diagnosis:
    disease_card(readable.diagnosis, expanded=False)
