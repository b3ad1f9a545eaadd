"""Is it getting worse?"""

from dashboard.context import current_view
from dashboard.shell import refresh_soon
from dashboard.widgets.filters import choose_period, whole_days
from dashboard.widgets.frames import day_of_frames, two_days
from dashboard.widgets.notices import camera_notices, connection_notice, stop_without_frames
from dashboard.widgets.trend import trend_charts, trend_figures, trend_sentence
from greenhouse.health import source_health
from greenhouse.leaf_health import frame_times, leaf_health
from greenhouse.models import policy_for

view = current_view()
recording = source_health(view.store)
connection_notice(view, recording)
first, last = frame_times(view.store) or stop_without_frames()
camera_notices(recording)

period = whole_days(
    choose_period(view, first, last, ranges=("Week", "Month", "Year", "All"), default="Month")
)
health = leaf_health(view.store, period.start, period.end, view.zone)
if view.is_demo and health.unexamined:
    refresh_soon()

trend_sentence(health)
trend_figures(health)
trend_charts(health, policy_for(view.store, view.settings.crop).threshold, period)

day_of_frames(
    view, first, max(health.verdicts or health.frames_by_day, default=last.astimezone(view.zone).date())
)
if len(health.lesion) > 1:
    two_days(view, first, health.lesion[0].day, health.lesion[-1].day)
