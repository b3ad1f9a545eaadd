import pytest

from greenhouse.config.sensors import SENSORS
from greenhouse.config.settings import load_settings
from greenhouse.notifying.recipients import load_recipients
from tests.dashboard.reading import charts, tile, words
from tests.support.inboxes import Webhook


@pytest.fixture(autouse=True)
def _recorded(greenhouse):
    greenhouse.wait(hours=-2)
    greenhouse.record([{"moisture": 35}] * 10 + [{}] * 29 + [{"temperature": 25}])


def field(elements, label):
    return next(element for element in elements if element.label.startswith(label))


def press(page, label):
    field(page.button, label).click().run()
    assert not page.exception


def test_fahrenheit_shows_everywhere_and_is_stored_as_celsius(home, show, leafwatch):
    page = show("settings")
    field(page.button_group, "Temperatures in").set_value("F")
    press(page, "Save")
    assert tile(show("overview"), "Temperature").value == "77.0 °F"
    assert charts(show("climate"))[0]["data"][0]["y"][-1] == 77
    reading = leafwatch("status", "--format", "json").records()[0]["readings"]["temperature"]
    assert (reading["value"], reading["unit"]) == (25, "°C")

    page = show("settings", section="Targets")
    field(page.number_input, "Day high").set_value(89.6)
    press(page, "Save")
    limits = load_settings(home).limits(SENSORS["temperature"])
    assert (limits.day, limits.night) == ((18, 32), (16, 28))


def test_a_limit_is_previewed_before_it_is_saved_and_a_wrong_one_is_refused(home, show):
    page = show("settings", section="Targets", sensor="Soil moisture")
    for label in ("Day low", "Night low"):
        field(page.number_input, label).set_value(40).run()
    assert "would have raised **1 alert**, against 0 with the saved ones" in words(page)
    field(page.number_input, "Day high").set_value(30).run()
    assert "low must be below high" in words(page)
    assert (field(page.number_input, "Day low").value, load_settings(home).targets) == (40, {})


def test_watering_times_are_checked(home, show):
    page = show("settings", section="Water")
    field(page.text_input, "The rig waters").set_value("at dawn")
    press(page, "Save")
    assert "like 06:00, 16:00" in words(page)
    field(page.text_input, "The rig waters").set_value("17:30, 7:00")
    press(page, "Save")
    assert list(map(str, load_settings(home).watering_times)) == ["07:00:00", "17:30:00"]


def test_an_address_is_added_tested_and_never_shown(home, show):
    with Webhook() as hook:
        page = show("settings", section="Notifications")
        field(page.text_input, "Add an address").set_value(hook.address)
        press(page, "Add")
        press(page, "Send a test")
        assert hook.titles == ["Leafwatch test"]
        hook.status = 500
        press(page, "Send a test")
    assert "did not get through" in words(page)
    assert "hook-token" not in words(page) + "".join(each.value for each in page.text_input)
    press(page, "Remove")
    assert load_recipients(home).growers == ()
