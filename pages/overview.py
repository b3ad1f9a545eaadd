"""Is anything wrong?"""

import streamlit as st

from dashboard.context import current_view
from dashboard.shell import link_to
from dashboard.widgets.alerts import alert_cards, alert_history, delivery_notice
from dashboard.widgets.camera import latest_photos
from dashboard.widgets.diagnosis import disease_card
from dashboard.widgets.diary import diary_button
from dashboard.widgets.filters import choose_device
from dashboard.widgets.headline import headline
from dashboard.widgets.notices import connection_notice, no_readings_yet
from dashboard.widgets.report import report_button
from dashboard.widgets.review.news import recent_answers
from dashboard.widgets.tiles import relay_badges, sensor_tiles
from greenhouse.alerting.records import open_alerts
from greenhouse.health import source_health
from greenhouse.leaf_health import latest_readable_frame
from greenhouse.pictures import list_pictures
from greenhouse.status import device_statuses

view = current_view()
health = source_health(view.store)
statuses = device_statuses(view.store, view.settings, view.now)
newest = list_pictures(view.store, "frame", limit=1)
readable = latest_readable_frame(view.store)
alerts, devices = open_alerts(view.store), [status.device for status in statuses]

headline(view, alerts, devices, readable, health)
connection_notice(view, health)
alert_cards(view, alerts, devices)
delivery_notice(view)
with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
    diary_button(view)
    report_button(view)
recent_answers(view)

sensors, camera = st.columns([3, 2]) if newest else (st.container(), st.container())
with sensors:
    if statuses:
        device = choose_device(devices)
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
alert_history(view, devices)
link_to("settings", "Change targets and notifications")
