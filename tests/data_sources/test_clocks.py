from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_sources.clocks import MAX_AHEAD, resolve
from data_sources.records import Stamp
from tests.support.rig import RIG_ZONE, stamp

MAY_28 = int(datetime(2026, 5, 28, 20, 26, 40, tzinfo=UTC).timestamp())
NOW = MAY_28 + 30 * 86400


@pytest.mark.parametrize(
    "text", ["1780000000", "1780000000000", "2026-05-29 03:26:40", "2026-05-28T22:26:40+02:00"]
)
def test_every_spelling_of_a_time_is_the_same_moment(text):
    assert resolve(Stamp(text), RIG_ZONE, NOW).time == MAY_28


@pytest.mark.parametrize("text", ["12", "2099-01-01_00-00", "1970-01-01_07-03", "2026-13-45_99-99", "soon"])
def test_an_impossible_stamp_takes_its_arrival_or_has_no_time(text):
    assert resolve(Stamp(text, arrived=MAY_28), RIG_ZONE, NOW).time == MAY_28
    assert resolve(Stamp(text, seen=NOW), RIG_ZONE, NOW) is None
    assert resolve(Stamp(text), RIG_ZONE, NOW) is None


def test_an_old_stamp_stays_old_when_it_is_only_read_now():
    assert resolve(Stamp("2026-05-29_03-26", seen=NOW), RIG_ZONE, NOW).time == MAY_28 - 40


def test_a_record_with_no_stamp_takes_the_time_of_a_live_read_but_not_of_an_import():
    assert resolve(Stamp(None, seen=MAY_28), RIG_ZONE, NOW).time == MAY_28
    assert resolve(Stamp(None), RIG_ZONE, NOW) is None


@given(half_hours=st.integers(-24, 28), delay=st.integers(0, 590))
def test_arrival_puts_a_clock_in_any_zone_right_to_the_minute(half_hours, delay):
    taken = datetime(2026, 5, 28, 20, 26, tzinfo=UTC)
    text = stamp(taken, timezone(timedelta(minutes=30 * half_hours)))
    moment = resolve(Stamp(text, arrived=int(taken.timestamp()) + delay), RIG_ZONE, NOW)
    assert moment.time == taken.timestamp()
    assert moment.corrected == (half_hours != 14)


@given(
    text=st.text(max_size=30) | st.from_regex(r"[0-9]{1,16}", fullmatch=True) | st.datetimes().map(str),
    arrived=st.none() | st.integers(0, 2**38),
    zone=st.sampled_from(["Europe/Berlin", "Pacific/Kiritimati", "America/St_Johns"]),
)
def test_no_stamp_crashes_or_lands_in_the_future(text, arrived, zone):
    moment = resolve(Stamp(text, arrived), ZoneInfo(zone), NOW)
    assert moment is None or moment.time <= NOW + 2 * MAX_AHEAD
