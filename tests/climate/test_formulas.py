from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenhouse.climate.air import Air, dew_point, saturation_pressure, vapour_pressure_deficit
from greenhouse.climate.blight import daily_severity, hutton_period, severity_value
from greenhouse.climate.days import Range, air_days, degree_days
from greenhouse.readings.traces import Trace
from greenhouse.times import to_seconds

MIDNIGHT = datetime(2026, 6, 1, tzinfo=UTC)
MISSING = (np.nan, np.nan)


def days_of(rows, minutes=60, hours=None, start=MIDNIGHT, zone=UTC):
    """From rows of temperature and humidity. The range ends with the last row, unless `hours` is given."""
    times = to_seconds(start) + 60 * minutes * np.arange(len(rows))
    air = Air(*(Trace(times, column, 180 * minutes) for column in np.array(rows, dtype=float).T))
    return air_days(air, start, start + timedelta(hours=hours or len(rows) * minutes / 60), zone)


def day_with(coldest, humid_hours):
    humid = round(10 * humid_hours)
    return [(coldest, 95)] * humid + [(20, 60)] * (240 - humid)


@pytest.mark.parametrize(
    ("temperature", "pressure"), [(0, 0.6108), (15, 1.7053), (20, 2.3383), (25, 3.1678), (30, 4.2431)]
)
def test_saturation_pressure(temperature, pressure):
    assert saturation_pressure(temperature) == pytest.approx(pressure, abs=5e-5)


@pytest.mark.parametrize(
    ("air", "deficit", "dew"),
    [
        ((25, 60), 1.2671, 16.70),
        ((18, 90), 0.2064, 16.34),
        ((30, 40), 2.5458, 14.93),
        ((20, 100), 0, 20),
        ((20, 104), 0, 20),
        ((20, 90), 0.2338, 20 - 1.69),
        ((24, 65), 1.044, 17.01),
    ],
)
def test_deficit_and_dew_point(air, deficit, dew):
    assert vapour_pressure_deficit(*air) == pytest.approx(deficit, abs=5e-4)
    assert dew_point(*air) == pytest.approx(dew, abs=5e-3)


def test_ours_is_the_airs_deficit_and_a_normal_night_is_under_the_days_target():
    vapour = saturation_pressure(25) - vapour_pressure_deficit(25, 60)
    assert saturation_pressure(23) - vapour == pytest.approx(0.909, abs=5e-4)
    assert vapour_pressure_deficit(17, 85) == pytest.approx(0.29, abs=5e-3)


@pytest.mark.parametrize("humidity", [0, -6, 105.1, np.nan])
def test_impossible_humidity_is_unknown(humidity):
    assert np.isnan([vapour_pressure_deficit(20, humidity), dew_point(20, humidity)]).all()


@given(st.floats(-20, 50), st.floats(1, 100))
def test_air_cooled_to_its_dew_point_is_saturated(temperature, humidity):
    vapour = saturation_pressure(temperature) - vapour_pressure_deficit(temperature, humidity)
    assert saturation_pressure(dew_point(temperature, humidity)) == pytest.approx(vapour)


def test_the_deficit_is_worked_out_by_row_and_averaged_by_time():
    assert days_of([(18, 90), (30, 40)])[0].mean_vpd == pytest.approx(1.376, abs=5e-4)
    assert days_of([(18, 90), (30, 40)], hours=4)[0].mean_vpd == pytest.approx(
        (0.2064 + 3 * 2.5458) / 4, abs=1e-4
    )


def test_degree_days():
    assert [degree_days(*day) for day in ((18, 28), (6, 20), (22, 36), (2, 9))] == [13, 5, 16, 0]
    complete, broken = days_of([(18, 60), (28, 60)] * 12 + [(18, 60)] * 21 + [MISSING] * 3)
    assert (complete.degree_days, broken.degree_days) == (13, None)


def test_humid_hours_keep_the_unknown_apart():
    (day,) = days_of([(20, humidity) for humidity in (88, 90, 95, np.nan, 93, 89)])
    assert (day.humid, day.known, day.humid.words("h")) == (Range(3, 4), 5, "3 to 4 h")
    assert days_of([(20, 92)] * 20, minutes=3)[0].humid == Range(1, 1)


def test_a_day_has_25_hours_when_the_clocks_go_back():
    berlin = ZoneInfo("Europe/Berlin")
    (day,) = days_of([(20, 95)] * 25, start=datetime(2026, 10, 24, 22, tzinfo=UTC), zone=berlin)
    assert (day.day, day.length, day.humid, day.complete) == (date(2026, 10, 25), 25, Range(25, 25), True)


@given(st.lists(st.sampled_from([(20, 95), (20, 60), MISSING]), min_size=1, max_size=72), st.data())
def test_losing_a_reading_only_widens_the_range_of_humid_hours(rows, data):
    lost = data.draw(st.integers(0, len(rows) - 1))
    whole, holed = days_of(rows), days_of([*rows[:lost], MISSING, *rows[lost + 1 :]])
    assert sum(day.humid.least for day in whole) == rows.count((20, 95))
    for before, after in zip(whole, holed, strict=True):
        assert after.humid.least <= before.humid.least <= before.humid.most <= after.humid.most <= 24


@pytest.mark.parametrize(
    ("first", "period"),
    [
        (day_with(10, 6), True),
        (day_with(9.9, 12), False),
        (day_with(12, 5.9), False),
        ([MISSING] * 240, None),
    ],
)
def test_hutton_periods(first, period):
    days = days_of(first + day_with(12, 8), minutes=6)
    assert hutton_period(*days) is period


def test_a_gap_leaves_hutton_open_only_if_it_could_matter():
    humid = day_with(12, 8)
    short_gap, long_gap = ([MISSING] * rows + [(20, 60)] * (240 - rows) for rows in (59, 60))
    assert hutton_period(*days_of(short_gap + humid, minutes=6)) is False
    assert hutton_period(*days_of(long_gap + humid, minutes=6)) is None
    assert hutton_period(*days_of(humid + [MISSING] * 240 + humid, minutes=6)[:2]) is None


@pytest.mark.parametrize(
    ("temperature", "hours", "value"),
    [
        *[(15, 6, 0), (15, 7, 1), (17.9, 24, 3), (18, 4, 1), (22, 5.9, 1)],
        *[(22, 13, 3), (27, 23, 4), (12.9, 24, 0), (30, 24, 0)],
    ],
)
def test_tomcast_values(temperature, hours, value):
    assert severity_value(temperature, hours) == value
    assert daily_severity(*days_of(day_with(temperature, hours), minutes=6)) == Range(value, value)


def test_gaps_give_tomcast_a_range():
    assert daily_severity(*days_of([(22, 95)] * 5 + [MISSING] * 3 + [(30, 50)] * 16)) == Range(1, 2)
    assert daily_severity(*days_of([MISSING] * 24)) == Range(0, 4)
