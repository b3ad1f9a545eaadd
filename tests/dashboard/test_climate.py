from datetime import UTC, datetime

import pytest

from greenhouse.config.settings import update_settings
from tests.dashboard.reading import charts, trace, words


def temperature_line(page):
    return charts(page)[0]["data"][0]


def test_a_gap_breaks_the_line_and_the_relay_bar(greenhouse, show):
    greenhouse.wait(hours=-8)
    greenhouse.record([{}] * 20)
    greenhouse.wait(hours=6)
    greenhouse.record([{}] * 20)
    page = show("climate", range="Day")
    assert temperature_line(page)["y"].count(None) == 1
    assert trace(page, "On")["x"].count(None) == 2


def test_a_lone_reading_is_drawn_as_a_dot(greenhouse, show):
    greenhouse.wait(minutes=-3)
    greenhouse.record([{}])
    line, dot = charts(show("climate"))[0]["data"]
    assert (dot["mode"], dot["x"], dot["y"]) == ("markers", line["x"], line["y"])


@pytest.mark.parametrize("span", ["Week", "All"])
def test_a_long_range_is_thinned_and_keeps_its_spike_but_not_its_fault(greenhouse, show, span):
    rows = [{}] * 4000
    rows[3000], rows[3500] = {"temperature": 41.5}, {"temperature": 85}
    greenhouse.wait(minutes=-3 * len(rows))
    greenhouse.record(rows)
    values = temperature_line(show("climate", range=span))["y"]
    assert len(values) <= 2000
    assert max(filter(None, values)) == 41.5


def test_a_year_is_a_band_that_holds_its_spike_and_breaks_at_its_gap(greenhouse, show):
    greenhouse.wait(days=-100)
    greenhouse.record([{"temperature": 20}] * 9 + [{"temperature": 41}])
    greenhouse.wait(days=99)
    greenhouse.record([{"temperature": 20}] * 10)
    chart = charts(show("climate", range="Year", sensors="Temperature"))[0]
    band = chart["data"][0]
    assert (band["fill"], max(filter(None, band["y"])), band["y"].count(None)) == ("toself", 41, 2)
    assert chart["layout"]["yaxis"]["range"][1] > 41


def test_old_data_is_shown_on_the_greenhouses_clock_and_called_old(greenhouse, home, show):
    update_settings(home, timezone="Asia/Bangkok")
    greenhouse.now = datetime(2024, 6, 1, 23, 27, tzinfo=UTC)
    greenhouse.record([{}])
    page = show("climate")
    assert temperature_line(page)["x"] == ["2024-06-02 06:30:00"]
    assert "Nothing has come since 2 Jun 2024, 06:30" in words(page)


def test_the_address_chooses_the_sensors_and_the_last_day(greenhouse, show):
    greenhouse.now = datetime(2024, 6, 1, 5, tzinfo=UTC)
    greenhouse.record([{"moisture": 31}])
    greenhouse.wait(days=3)
    greenhouse.record([{"moisture": 64}])
    soil, _relays = charts(show("climate", sensors="Soil moisture", until="2024-06-02"))
    assert soil["data"][0]["y"] == [31]
