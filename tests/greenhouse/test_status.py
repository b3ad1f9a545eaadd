from datetime import timedelta

import pytest

from greenhouse.settings import Target
from tests.support.greenhouse import START, STEP


def test_a_rig_inside_its_targets_is_ok_until_it_falls_silent(house):
    house.record([{}] * 200)
    assert house.status().state == "ok"
    house.wait(minutes=16)
    assert (house.status().state, house.alerts()) == ("no_data", [("no_data", None)])
    assert house.channel("temperature").stale(house.now)


def test_a_real_climb_is_kept_and_critical(house):
    house.record([{"temperature": value} for value in (38, 42, 46)])
    assert house.values("temperature") == [38, 42, 46]
    (alert,) = house.status().alerts
    assert (house.status().state, alert.kind, alert.since) == ("critical", "too_high", START + STEP)
    assert alert.message == "Temperature last read 46.0 °C, above its maximum of 30.0 °C."


def test_missing_data_does_not_clear_an_alert(house):
    house.record([{"moisture": 12}] + [{"moisture": None}] * 120)
    soil = house.channel("soil_moisture")
    assert (soil.value, soil.age(house.now)) == (12, timedelta(hours=6))
    assert set(house.alerts()) == {("too_low", "soil_moisture"), ("probe_fault", "soil_moisture")}
    assert house.status().state == "warning"


def test_a_value_that_hovers_at_its_limit_is_one_alert_cleared_once(house):
    opened = []
    for moisture in (19, 20.4, 19.5, 20.6, 19, 25):
        house.record([{"moisture": moisture}] * 10)
        opened.append([alert.since for alert in house.status().alerts])
    assert opened == [[START + STEP]] * 5 + [[]]


def test_a_probe_that_keeps_failing_is_named_but_one_fault_is_not(house):
    house.record([{}, {"kalium": 65535}])
    assert house.alerts() == []
    assert house.channel("potassium").faulty
    house.record([{"kalium": 65535}] * 4)
    assert house.alerts() == [("probe_fault", "potassium")]


@pytest.mark.parametrize(
    ("row", "sensor"),
    [
        ({"temperature": 24.4}, "temperature"),
        ({"moisture": 100}, "soil_moisture"),
        ({"wateranalog": 0}, "buffer_tank"),
        ({"waterlevel": 28}, "reservoir_distance"),
    ],
)
def test_a_stuck_probe_is_flagged_in_place_of_its_value(house, row, sensor):
    house.record([row] * 20)
    assert ("flat_line", sensor) not in house.alerts()
    house.record([row] * 110)
    assert house.alerts() == [("flat_line", sensor)]


def test_the_growers_own_target_replaces_the_default(house):
    house.restart(targets={"soil_moisture": Target(low=60)})
    house.record([{}])
    assert house.alerts() == [("too_low", "soil_moisture")]
