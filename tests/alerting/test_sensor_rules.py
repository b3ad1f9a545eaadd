from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenhouse.alerting.checking import preview
from greenhouse.alerting.findings import Problem, steady_changes
from greenhouse.alerting.records import alerts_between
from greenhouse.config.settings import Settings, Target
from tests.support.greenhouse import START, STEP, Greenhouse


def history(house):
    house.status()
    return alerts_between(house.store, START, house.now)[::-1]


def live(house, rows):
    """Checks after every reading, as the recorder does."""
    for row in rows:
        house.record([row])
        house.status()


def test_a_rig_is_ok_until_it_falls_silent_and_again_when_it_is_back(house):
    house.wait(minutes=15)
    assert house.status().state == "ok"
    house.wait(minutes=1)
    assert (house.status().state, house.alerts()) == ("no_data", [("no_data", None)])
    house.record([{}])
    assert house.status().state == "ok"
    (outage,) = history(house)
    assert (outage.cleared - outage.since, outage.withdrawn) == (timedelta(minutes=19), False)


def test_a_real_climb_is_kept_and_critical(house):
    live(house, [{"temperature": value} for value in (38, 42, 46)])
    assert house.values("temperature")[-3:] == [38, 42, 46]
    (alert,) = house.status().alerts
    assert (house.status().state, alert.kind, alert.since) == ("critical", "too_high", house.now - 2 * STEP)
    assert alert.message == "Temperature rose to 46.0 °C, above its maximum of 30.0 °C."
    for temperature in (29.5, 31):
        house.record([{"temperature": temperature + row % 2 / 10} for row in range(500)])
        assert house.status().alerts == [alert]


@pytest.mark.parametrize("values", [(22.0, 85.0, 22.2, -127, 22.4), (22.0, 61.5, 22.2), (31, 31.2, 31.1, 29)])
def test_error_codes_a_spike_and_a_brief_excursion_raise_nothing(house, values):
    live(house, [{"temperature": value} for value in values] + [{}] * 6)
    assert history(house) == []


def test_a_spike_back_into_range_neither_delays_nor_clears_an_alert(house):
    live(house, [{"moisture": value} for value in (15, 15, 15, 60, 15, 15, 15, 60, 15)])
    (alert,) = history(house)
    assert (alert.opened - alert.since, alert.cleared) == (timedelta(minutes=15), None)


@pytest.mark.parametrize("readings_before", [0, 10])
def test_missing_data_does_not_clear_an_alert(store, readings_before):
    house = Greenhouse(store)
    house.record([{}] * readings_before + [{"moisture": 12}] + [{"moisture": None}] * 120)
    soil = house.channel("soil_moisture")
    assert (soil.value, soil.age(house.now)) == (12, timedelta(hours=6))
    for _day in range(3):
        assert set(house.alerts()) == {("too_low", "soil_moisture"), ("probe_fault", "soil_moisture")}
        assert house.status().state == "warning"
        house.record([{"moisture": None}] * 480)


def test_a_lone_imported_reading_out_of_range_is_not_ok(store):
    house = Greenhouse(store)
    house.record([{"temperature": 41, "kalium": 65535}])
    assert set(house.alerts()) == {("too_high", "temperature"), ("probe_fault", "potassium")}


@pytest.mark.parametrize("checked", ["live", "afterwards"])
def test_a_value_that_hovers_at_its_limit_is_one_alert_cleared_once(house, checked):
    began = house.now + STEP
    rows = [{"moisture": moisture} for moisture in (19, 20.4, 19.5, 20.6, 19, 25) for _ in range(10)]
    live(house, rows) if checked == "live" else house.record(rows)
    (alert,) = history(house)
    assert (alert.since, alert.cleared, alert.withdrawn) == (began, began + 55 * STEP, False)


@pytest.mark.parametrize(
    ("hour", "temperature", "crop", "kinds"),
    [
        (12, 17.1, "tomato", ["too_low"]),
        (1, 17.1, "tomato", []),
        (7, 17.1, "tomato", []),
        (1, 29.1, "tomato", ["too_high"]),
        (12, 29.1, "tomato", []),
        (12, 33.1, "tomato", ["too_high"]),
        (12, 33.1, "mango", []),
    ],
)
def test_limits_follow_the_hour_and_the_crop(store, hour, temperature, crop, kinds):
    house = Greenhouse(store, crop=crop)
    house.wait(hours=hour - 7)
    house.record([{"temperature": temperature}] * 10)
    assert [kind for kind, _ in house.alerts()] == kinds


def test_a_changed_limit_raises_and_withdraws_at_once(house):
    house.restart(targets={"soil_moisture": Target(low=60)})
    assert house.alerts() == [("too_low", "soil_moisture")]
    house.restart(targets={"soil_moisture": Target(low="off", critical_low="off")})
    assert house.alerts() == []
    assert [alert.withdrawn for alert in history(house)] == [True]


def test_alerts_speak_fahrenheit_when_asked(house):
    house.restart(temperature_unit="F")
    house.record([{"temperature": 40}] * 3)
    assert "104.0 °F, above its maximum of 86.0 °F" in house.status().alerts[0].message


def test_a_probe_that_keeps_failing_is_one_alert_and_one_fault_is_none(house):
    live(house, [{"kalium": 65535}, {}] * 6)
    assert history(house) == []
    live(house, [dict.fromkeys(("natrium", "phosphorus", "kalium"), 65535)] * 6)
    assert [alert.title for alert in history(house)] == ["the nutrient probe is not answering"]
    house.restart(unwatched=("nitrogen", "phosphorus", "potassium"))
    assert house.alerts() == []


@pytest.mark.parametrize(
    ("row", "sensor"),
    [
        ({"temperature": 44.4, "humidity": 70.2}, "temperature"),
        ({"moisture": 100}, "soil_moisture"),
        ({"moisture": 0}, "soil_moisture"),
        ({"wateranalog": 0}, "buffer_tank"),
        ({"waterlevel": 28}, "reservoir_distance"),
    ],
)
def test_a_stuck_probe_is_flagged_in_place_of_its_value(house, row, sensor):
    house.record([row] * 20)
    assert ("flat_line", sensor) not in house.alerts()
    house.record([row] * 110)
    assert house.alerts() == [("flat_line", sensor)]
    house.wait(days=3)
    live(house, [row] * 3)
    assert house.alerts() == [("flat_line", sensor)]


def test_saturated_air_is_humid_and_not_a_stuck_probe(house):
    house.record([{"humidity": 100}] * 200)
    assert house.alerts() == [("too_high", "humidity")]


@pytest.mark.parametrize(("pump", "kind"), [("OFF", "pump_off"), ("ON", "pump_dry")])
def test_a_failed_buffer_pump_is_one_alert_through_to_its_repair(house, pump, kind):
    falling = [{"wateranalog": max(5, 40 - row), "relays": {"Buffer Pump": pump}} for row in range(45)]
    filling = [{"wateranalog": 8 + 3 * row, "relays": {"Buffer Pump": "ON"}} for row in range(10)]
    live(house, falling + filling + [{}] * 6)
    assert [(alert.kind, alert.cleared is not None) for alert in history(house)] == [(kind, True)]


def test_a_missed_watering_counts_only_where_waterings_have_shown(store):
    def day(rises):
        # From 07:03: the waterings of 16:00 and 06:00 come at rows 179 and 459.
        return [
            {"moisture": 60 if rises and (179 <= row < 300 or 459 <= row < 470) else 50} for row in range(480)
        ]

    house = Greenhouse(store)
    house.record(day(False) * 3 + day(True) * 2)
    assert history(house) == []
    house.record(day(False))
    assert house.alerts() == [("missed_watering", "soil_moisture")]
    house.record(day(True))
    assert [alert.cleared is not None for alert in history(house)] == [True]


def test_the_preview_counts_what_a_limit_would_have_raised(house):
    house.record(([{"moisture": 35}] * 10 + [{}] * 10) * 3)
    device = house.status().device
    stricter = Settings(targets={"soil_moisture": Target(low=40)})
    assert preview(house.store, device, stricter, "soil_moisture", house.now) == (3, 1)
    assert preview(house.store, device, house.settings, "soil_moisture", house.now) == (0, 1)
    assert history(house) == []


@given(st.lists(st.sampled_from("bhs"), min_size=1, max_size=60).map("".join))
def test_a_change_comes_exactly_when_a_run_has_lasted(states):
    problem = Problem(since=0, title="", message="", advice="")
    letters = np.array(list(states))
    changes = steady_changes(
        np.arange(len(states)),
        lambda *_: problem,
        bad=letters == "b",
        bad_for=2,
        sound=letters == "s",
        sound_for=1,
    )
    expected = [
        (time, problem if run == "bbb" else None)
        for time in range(len(states))
        for run in ("bbb", "ss")
        if states[: time + 1].endswith(run) and not states[: time + 1].endswith(run + run[0])
    ]
    assert changes == expected


def test_a_value_just_under_zero_has_no_sign(house):
    thermometer = house.channel("temperature").sensor
    assert [thermometer.format(value) for value in (-0.04, -0.06)] == ["0.0 °C", "-0.1 °C"]
