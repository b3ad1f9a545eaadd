from datetime import timedelta

import pytest

from greenhouse.climate.fit import climate_fit
from greenhouse.climate.pressure import outlook
from greenhouse.readings.devices import list_devices
from greenhouse.readings.diary import add_entry
from tests.support.greenhouse import STEP, Greenhouse

pytestmark = pytest.mark.both_databases


@pytest.fixture
def house(store):
    """Its first reading comes at midnight."""
    house = Greenhouse(store, timezone="UTC", rig_timezone="Asia/Jakarta")
    house.now -= STEP
    return house


def air(temperature, humidity, hours):
    return [
        {"temperature": temperature + row % 2 / 10, "humidity": humidity + row % 2 / 10}
        for row in range(20 * hours)
    ]


def month(house):
    return outlook(
        house.store, list_devices(house.store, house.settings)[0], house.settings, house.now + STEP
    )


def levels(house):
    return {pressure.name: pressure.level for pressure in month(house).pressures}


def fit(house, label, crop="tomato"):
    return climate_fit(
        house.store, list_devices(house.store, house.settings)[0], house.settings, crop, label, house.now
    )


def test_an_outage_between_two_humid_hours_is_unknown(house):
    house.record(air(20, 95, 1))
    house.wait(hours=6)
    house.record(air(20, 95, 1))
    (day,) = month(house).days
    assert (day.humid.least, day.elapsed - day.known) == pytest.approx((2.1, 5.9))


def test_a_stuck_probes_hours_are_unknown(house):
    house.record([{"temperature": 22.2, "humidity": 60.5}] * 480 * 3)
    assert set(levels(house).values()) == {"unknown"}
    assert fit(house, "late_blight").fits is None


def test_humid_days_raise_the_blights_and_a_spray_restarts_tomcast(house):
    house.record(air(22, 95, 24 * 4))
    assert levels(house) == {
        "Late blight": "high",
        "Early blight and Septoria": "high",
        "Leaf mold": "high",
        "Powdery mildew": "low",
        "Spider mites": "low",
    }
    assert "adds up to 16 in the last 4 days" in month(house).pressures[1].reason
    add_entry(house.store, "sprayed", house.now - timedelta(hours=7))
    assert "adds up to 2 since the last spray" in month(house).pressures[1].reason


@pytest.mark.parametrize(
    ("conditions", "favoured"), [((30, 40), "Spider mites"), ((22, 75), "Powdery mildew")]
)
def test_other_air_favours_other_troubles(house, conditions, favoured):
    house.record(air(*conditions, 24 * 3))
    assert [name for name, level in levels(house).items() if level != "low"] == [favoured]


def test_the_climate_is_context_only_for_diseases_that_depend_on_it(house):
    house.record(air(22, 95, 12) + air(22, 60, 24 * 6 + 6))
    assert (fit(house, "late_blight").fits, fit(house, "spider_mites").fits) == (True, False)
    assert fit(house, "mosaic_virus") is fit(house, "powdery_mildew", "mango") is None
    house.restart(crop="rice")
    assert month(house).pressures == []
