"""Is anything wrong?"""

import streamlit as st

from dashboard.context import current_view
from dashboard.permissions import may
from dashboard.shell import link_to, refresh_soon
from dashboard.widgets.alerts import alert_cards, alert_history, delivery_notice
from dashboard.widgets.camera import latest_photos
from dashboard.widgets.devices import device_list
from dashboard.widgets.diary import diary_button
from dashboard.widgets.filters import choose_camera, choose_device
from dashboard.widgets.headline import headline
from dashboard.widgets.notices import clock_notices, connection_notice, no_readings_yet
from dashboard.widgets.report import report_button
from dashboard.widgets.review.news import recent_answers
from dashboard.widgets.tiles import relay_badges, sensor_tiles
from greenhouse.alerting.records import open_alerts
from greenhouse.alerting.status import device_statuses
from greenhouse.leaves.leaf_health import latest_readable_frame
from greenhouse.photos.pictures import list_pictures
from greenhouse.readings.cameras import list_cameras
from greenhouse.readings.source_health import source_health

view = current_view()
health = source_health(view.store)
statuses = device_statuses(view.store, view.settings, view.now)
cameras = list_cameras(view.store, view.settings)
readable = {each.key: frame for each in cameras if (frame := latest_readable_frame(view.store, each.key))}
alerts, devices = open_alerts(view.store), [status.device for status in statuses]

headline(view, alerts, devices, list(readable.values()), health)
connection_notice(view, health)
clock_notices(health)
if len(statuses) > 1:
    device_list(view, statuses)
alert_cards(view, alerts, [*devices, *cameras])
delivery_notice(view)
with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
    diary_button(view)
    report_button(view)
recent_answers(view)

sensors, photos = st.columns([3, 2]) if cameras else (st.container(), st.container())
with sensors:
    if statuses:
        device = choose_device(sorted(devices, key=lambda each: each.last_seen, reverse=True))
        sensor_tiles(view.for_device(device.key), next(each for each in statuses if each.device is device))
        if device.relays:
            relay_badges(view, device)
    else:
        no_readings_yet()
        if not cameras and not health.problem:
            refresh_soon()
if cameras:
    with photos:
        camera = choose_camera(cameras).key
        (newest,) = list_pictures(view.store, "frame", limit=1, camera=camera)
        latest_photos(view.for_camera(camera), newest, readable.get(camera), health)
alert_history(view, [*devices, *cameras])
if may("configure"):
    link_to("settings", "Change targets and notifications")
