from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greenhouse.leaves.leaf_health import leaf_health
from greenhouse.leaves.trends import DailySpread, daily_spreads, horsfall_barratt, progress, recent_change
from tests.support.frames import write_frame

FIRST = date(2026, 6, 1)
shares = st.floats(0, 100)
seeded = settings(max_examples=60, deadline=None, derandomize=True)


def days(shares_by_day):
    return daily_spreads((FIRST + timedelta(days=day), share) for day, share in shares_by_day.items())


@pytest.mark.parametrize(
    ("share", "grade"), [(0, 0), (0.01, 1), (3, 1), (3.01, 2), (20, 4), (50, 5), (97, 9), (99, 10), (100, 11)]
)
def test_horsfall_barratt_grades(share, grade):
    assert horsfall_barratt(share) == grade


def test_area_under_the_progress_curve():
    weekly = progress(days({14: 40, 21: 80, 28: 90}))
    assert (weekly.area, weekly.days) == (1015, 14)
    uneven = progress(days({0: 1, 2: 2, 5: 7, 6: 7.5}))
    assert (uneven.area, uneven.longest_gap_days) == (23.75, 2)
    assert progress(days({0: 5})) is None


@seeded
@given(st.dictionaries(st.integers(0, 90), shares, min_size=3))
def test_the_areas_of_two_periods_add_up(shares_by_day):
    whole = days(shares_by_day)
    assert progress(whole).area == pytest.approx(progress(whole[:2]).area + progress(whole[1:]).area)
    mean = progress(whole).area / progress(whole).days
    assert min(shares_by_day.values()) - 1e-9 <= mean <= max(shares_by_day.values()) + 1e-9


def test_one_wild_frame_does_not_move_a_day_and_unknown_is_not_zero():
    values = [(FIRST, value) for value in (4, 5, 6, 7, 95, None, None)] + [(FIRST + timedelta(days=1), None)]
    assert daily_spreads(values) == [DailySpread(date(2026, 6, 1), 5, 6, 7, 5)]


def test_a_day_is_the_greenhouses_day(store):
    late = datetime(2026, 6, 1, 23, 30, tzinfo=UTC)
    write_frame(store, late)
    health = leaf_health(store, late, late + timedelta(1), ZoneInfo("Asia/Bangkok"))
    assert [health.lesion[0].day, *health.verdicts, *health.frames_by_day] == [date(2026, 6, 2)] * 3


def test_recent_change_looks_back_a_week_at_most():
    before, latest = recent_change(days({0: 1, 5: 2, 9: 3, 12: 8}))
    assert (before.median, latest.median) == (2, 8)
    assert recent_change(days({0: 1, 12: 8})) is None
    assert recent_change([]) is None
