import pytest

from greenhouse.errors import LeafwatchError
from greenhouse.settings import SETTINGS_FILE, Firebase, Reservoir, load_settings, update_settings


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
    ],
)
def test_a_mistake_is_named(tmp_path, text, named):
    (tmp_path / SETTINGS_FILE).write_text(text)
    with pytest.raises(LeafwatchError, match=named):
        load_settings(tmp_path)


def test_the_reservoir_can_be_read_either_way_up():
    assert Reservoir().percent_full(7) == 75
    assert Reservoir(larger_means="fuller").percent_full(7) == 25
    assert Reservoir().percent_full(40) == 0
