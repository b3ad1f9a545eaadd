import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenhouse.config.sensors import SENSORS, Band
from greenhouse.config.settings import (
    SETTINGS_FILE,
    Firebase,
    Reservoir,
    Target,
    load_settings,
    update_settings,
)
from greenhouse.config.targets import Limits, default_limits
from greenhouse.errors import LeafwatchError


def test_saving_keeps_what_was_written_by_hand(tmp_path):
    text = '# North house\ncrop = "rice"\n\n[targets.humidity]\nhigh = 90\n'
    (tmp_path / SETTINGS_FILE).write_text(text, encoding="utf-8-sig")
    update_settings(tmp_path, firebase=Firebase(url="https://demo.firebaseio.com"), timezone="Europe/Berlin")
    settings = load_settings(tmp_path)
    assert (settings.crop, settings.timezone, settings.targets["humidity"].high) == (
        "rice",
        "Europe/Berlin",
        90,
    )
    assert settings.firebase.url == "https://demo.firebaseio.com"
    assert "# North house" in (tmp_path / SETTINGS_FILE).read_text()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('timezone = "Mars/Olympus"', "not a time zone"),
        ('timezone = "Europe"', "not a time zone"),
        ('timezon = "UTC"', "timezon"),
        ("[targets.humidity]\nlow = 90\nhigh = 50", "low must be below high"),
        ("[targets.humidty]\nlow = nan", "finite"),
        ("timezone = ", "cannot be read"),
        ("[targets.moisture]\nlow = 30", "must be named soil_moisture"),
        ("[targets.temperature]\nlow = 31", "day limits of temperature are 31.0 °C and 30.0 °C"),
        ('watering_times = ["6 in the morning"]', "watering_times"),
        ('[notifications]\npublic_url = "my greenhouse"', "starts with http"),
        ('[daytime]\nstart = "06:00"\nend = "06:00"', "different times"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, named):
    (tmp_path / SETTINGS_FILE).write_text(text)
    with pytest.raises(LeafwatchError, match=named):
        load_settings(tmp_path)


def test_saving_a_target_keeps_the_comments_beside_the_others(tmp_path):
    (tmp_path / SETTINGS_FILE).write_text("[targets.humidity]\nhigh = 90 # the misting row\n")
    update_settings(tmp_path, targets=load_settings(tmp_path).targets | {"co2": Target(high=1500)})
    assert "high = 90 # the misting row" in (tmp_path / SETTINGS_FILE).read_text()
    assert load_settings(tmp_path).limits(SENSORS["humidity"]).day == (50, 90)


@given(st.lists(st.sampled_from([None, 10, 16, 18, 28, 30, 35]), min_size=6, max_size=6))
def test_any_limits_come_back_from_the_target_that_stands_for_them(values):
    limits = Limits(Band(*values[:2]), Band(*values[2:4]), Band(*values[4:]))
    usual = default_limits("tomato", SENSORS["temperature"])
    assert Target.of(limits, usual).over(usual) == limits


def test_the_reservoir_can_be_read_either_way_up():
    assert Reservoir().percent_full(7) == 75
    assert Reservoir(larger_means="fuller").percent_full(7) == 25
    assert Reservoir().percent_full(40) == 0
