from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_sources.simulation.rig import SimulatedRig
from data_sources.simulation.scenario import Fault, Scenario, Trouble
from greenhouse.readings.devices import list_devices
from greenhouse.readings.traces import Trace
from greenhouse.times import DAY, HOUR, from_seconds
from greenhouse.water.reservoir import forecast
from greenhouse.water.summary import water_week
from greenhouse.water.waterings import waterings
from tests.support.greenhouse import Greenhouse

START = datetime(2026, 6, 1, tzinfo=UTC)


def week(house):
    return water_week(house.store, list_devices(house.store, house.settings)[0], house.settings, house.now)


def test_the_simulated_rigs_water_is_read_back_across_a_refill_and_an_outage(store):
    house = Greenhouse(store)
    house.now = START + timedelta(days=11)
    rig = SimulatedRig(Scenario(start=START, faults=(Fault(Trouble.OUTAGE, 6.1, 6.6),)))
    house.recorder.take_snapshots(rig.advance(house.now))
    water = week(house)
    # It falls 1.3 cm a day from 4 cm, and was refilled two days ago.
    assert (water.percent, water.forecast.use) == pytest.approx(
        (100 * (1 - 6.6 / 28), 100 * 1.3 / 28), abs=0.3
    )
    assert water.forecast.earliest < house.now + timedelta(days=(28 - 6.6) / 1.3) < water.forecast.latest
    clock = [f"{from_seconds(each.time).astimezone(house.settings.zone):%H:%M}" for each in water.waterings]
    assert sorted(clock) == ["06:00"] * 7 + ["16:00"] * 6
    assert water.soil_unknown_hours == pytest.approx(12, abs=0.2)
    assert water.pump_hours.least == pytest.approx(0.03 * 6.5 * 24, abs=0.5)

    house.wait(hours=7)
    assert (week(house).percent, week(house).forecast) == (None, None)


def test_a_pumps_hours_do_not_run_on_through_a_gap(store):
    house = Greenhouse(store)
    house.record([{"relays": {"Buffer Pump": "ON"}}] * 21)
    house.wait(hours=6, minutes=-3)
    house.record([{"relays": {"Buffer Pump": "ON"}}] * 21)
    hours = week(house).pump_hours
    assert (hours.least, hours.most) == pytest.approx((2.15, 8))
    assert week(house).forecast is None


@given(st.floats(1, 10), st.integers(30, 160), st.integers(1, 159))
def test_a_steady_fall_gives_its_own_rate_wherever_the_refill_comes(use, hours, refill):
    times = HOUR * np.arange(hours)
    levels = 80 - use * times / DAY + 15 * (np.arange(hours) >= refill)
    outlook = forecast(Trace(times, levels, 2 * HOUR))
    assert outlook.days_left == pytest.approx(levels[-1] / use)
    assert outlook.earliest < outlook.dry < outlook.latest


@pytest.mark.parametrize(
    ("values", "found"),
    [
        ([50] * 30 + [58] * 30, 1),
        ([50] * 30 + [51, 52, 53, 54, 55, 56] + [56] * 30, 1),
        ([50] * 30 + [58] + [50] * 30, 0),
        ([50] * 30 + [42] + [50] * 30, 0),
        ([50] * 30 + [np.nan] * 30 + [58] * 30, 0),
        ([50, 51] * 30, 0),
    ],
)
def test_a_watering_is_a_rise_that_holds(values, found):
    assert len(waterings(Trace(180 * np.arange(len(values)), np.array(values, dtype=float), 540))) == found
