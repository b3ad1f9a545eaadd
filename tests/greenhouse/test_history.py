import random
from contextlib import closing
from datetime import timedelta
from statistics import fmean

import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

from greenhouse.readings.history import MAX_POINTS, daily_ranges, line, relay_spans, summary
from greenhouse.readings.rollups import good_readings
from greenhouse.store import open_store
from greenhouse.times import from_seconds, to_seconds
from tests.support.greenhouse import START, STEP, Greenhouse

DAY = timedelta(days=1)
BARE = dict.fromkeys(
    ["humidity", "moisture", "waterlevel", "wateranalog", "natrium", "phosphorus", "kalium", "relays"]
)


def readings_between(store, channel, start, end):
    with store.read() as connection:
        points = good_readings(connection, channel.id, to_seconds(start), to_seconds(end))
    return [(from_seconds(time), value) for time, value in points]


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    """Two runs of 100 days with 3 days between, each with one hot and one cold spike."""
    noise = random.Random(1)
    with closing(open_store(tmp_path_factory.mktemp("long"))) as store:
        house = Greenhouse(store)
        for _ in range(2):
            house.wait(days=3)
            values = [round(noise.uniform(18, 26), 2) for _ in range(100 * 480)]
            values[-100], values[-90] = 45, 2
            house.record([BARE | {"temperature": value} for value in values])
        yield house


@pytest.mark.parametrize("days", [46, 150, 3650])
def test_daily_ranges_are_those_of_the_readings_and_break_at_the_gap(long, days):
    arguments = long.store, long.channel("temperature"), long.now - days * DAY, long.now
    ranges, by_day = daily_ranges(*arguments), {}
    for time, value in readings_between(*arguments):
        by_day.setdefault(time.date(), {})[time] = value
    for drawn, pick in ((ranges.low, min), (ranges.high, max)):
        points = [(t, v) for t, v in zip(drawn.times, drawn.values, strict=True) if v is not None]
        assert [value for _, value in points] == [pick(day.values()) for day in by_day.values()]
        assert all(by_day[time.date()][time] == value for time, value in points)
        assert drawn.values.count(None) == (days > 100)
    first, *means, last = ranges.mean.values
    whole_days = list(by_day.values())[1:-1]
    assert list(filter(None, means)) == pytest.approx([fmean(day.values()) for day in whole_days])
    ends = zip((first, last), (by_day[min(by_day)], by_day[max(by_day)]), strict=True)
    assert all((mean is None) == (len(day) < 477) for mean, day in ends)


@pytest.mark.parametrize("days", [1, 3, 7, 10, 30, 90, 200, 3650])
def test_any_range_is_thinned_to_real_readings_and_keeps_its_spikes(long, days):
    arguments = long.store, long.channel("temperature"), long.now - days * DAY, long.now
    drawn = line(*arguments)
    points = [point for point in zip(drawn.times, drawn.values, strict=True) if point[1] is not None]
    assert 400 <= len(drawn.times) <= MAX_POINTS
    assert drawn.times == sorted(drawn.times)
    assert {45, 2} <= set(drawn.values)
    assert set(points) <= set(readings_between(*arguments))
    assert drawn.values.count(None) == (days > 103)


def test_the_whole_history_costs_the_database_less_than_a_week(long):
    def work(days):
        steps = []

        def watch(connection, *_):
            connection.set_progress_handler(lambda: steps.append(1), 100)

        sa.event.listen(long.store.engine, "checkout", watch)
        line(long.store, long.channel("temperature"), long.now - days * DAY, long.now)
        sa.event.remove(long.store.engine, "checkout", watch)
        return len(steps)

    assert 0 < work(365) < work(7)


@given(offset=st.integers(0, 206 * 86400), length=st.integers(0, 5 * 86400))
def test_a_summary_from_rollups_equals_one_from_the_readings(long, offset, length):
    start = START + timedelta(seconds=offset)
    arguments = long.store, long.channel("temperature"), start, start + timedelta(seconds=length)
    values = [value for _, value in readings_between(*arguments)]
    found = summary(*arguments)
    if values:
        assert (found.low, found.high, found.count) == (min(values), max(values), len(values))
        assert found.mean == pytest.approx(sum(values) / len(values))
    else:
        assert found is None


def test_rollups_follow_readings_that_come_one_at_a_time(house):
    house.wait(hours=23, minutes=50)
    for temperature in (20, 30, 85, 10, 24):
        house.record([{"temperature": temperature}])
    found = summary(house.store, house.channel("temperature"), START - DAY, START + 3 * DAY)
    assert (found.low, found.mean, found.high, found.count) == (10, 21, 30, 4)


def test_six_silent_hours_are_a_gap_in_the_line_and_in_the_pumps_run(house):
    hour = [{"humidity": 95, "relays": {"Buffer Pump": "ON"}}] * 21
    house.now -= STEP
    house.record(hour)
    house.wait(hours=6, minutes=-3)
    house.record(hour)
    assert (
        line(house.store, house.channel("humidity"), START, house.now).values
        == [95] * 21 + [None] + [95] * 21
    )
    spans = relay_spans(house.store, house.channel("buffer_pump"), START, house.now)
    minutes = [[(time - START) / timedelta(minutes=1) for time in (span.start, span.end)] for span in spans]
    assert minutes == [[0, 69], [420, 480]]
    assert all(span.on for span in spans)


def test_a_relays_spans_meet_where_it_switches(house):
    house.record([{"relays": {"Fan": state}} for state in ("OFF", "ON", "ON", "OFF")])
    spans = relay_spans(house.store, house.channel("fan"), START, house.now + STEP)
    assert [((span.start - START) / STEP, (span.end - START) / STEP, span.on) for span in spans] == [
        (1, 2, False),
        (2, 4, True),
        (4, 5, False),
    ]


def test_a_range_with_no_readings_is_empty(house):
    house.record([{}])
    assert line(house.store, house.channel("humidity"), START - 9 * DAY, START - DAY).values == []
