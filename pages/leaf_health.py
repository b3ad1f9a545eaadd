"""Is it getting worse?"""

import streamlit as st

from dashboard.context import current_view
from dashboard.shell import refresh_soon
from dashboard.widgets.diary import with_diary
from dashboard.widgets.filters import choose_camera, choose_period, whole_days
from dashboard.widgets.frames import day_of_frames, two_days
from dashboard.widgets.notices import camera_notices, connection_notice, stop_without_frames
from dashboard.widgets.treatments import time_lapse_card, treatment_card
from dashboard.widgets.trend import trend_charts, trend_figures, trend_sentence
from greenhouse.leaves.leaf_health import frame_times, leaf_health
from greenhouse.leaves.lesion_growth import broken_at_moves, days_of, since_last_move
from greenhouse.photos.heads import policy_for
from greenhouse.readings.cameras import list_cameras
from greenhouse.readings.diary import entries
from greenhouse.readings.source_health import source_health

view = current_view()
recording = source_health(view.store)
connection_notice(view, recording)
if cameras := list_cameras(view.store, view.settings):
    view = view.for_camera(choose_camera(cameras).key)
first, last = frame_times(view.store, view.camera) or stop_without_frames()
camera_notices(recording)

period = whole_days(
    choose_period(view, first, last, ranges=("Week", "Month", "Year", "All"), default="Month")
)
period = with_diary(view, period)
moves = days_of("moved_camera", entries(view.store, period.start, period.end), view.zone)
health = leaf_health(view.store, period.start, period.end, view.zone, view.camera)
comparable = since_last_move(health, moves)
if view.is_demo and health.unexamined:
    refresh_soon()

trend_sentence(comparable, moves)
trend_figures(comparable)
trend_charts(broken_at_moves(health, moves), policy_for(view.store, view.settings.crop).threshold, period)
treatments, film = st.columns(2)
with treatments:
    treatment_card(view, health, period)
with film:
    time_lapse_card(view, health)

if len(health.lesion) > 1:
    two_days(view, first, health.lesion[0].day, health.lesion[-1].day)
day_of_frames(
    view, first, max(health.verdicts or health.frames_by_day, default=last.astimezone(view.zone).date())
)
