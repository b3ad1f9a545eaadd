from dataclasses import replace
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

from dashboard.charts import evidence
from dashboard.charts.climate import relay_chart, sensor_chart
from dashboard.charts.download import chart_table
from dashboard.charts.frame import Period
from greenhouse.config.sensors import SENSORS
from greenhouse.readings.history import Line, Ranges, Span
from inference import label_name

START = datetime(2026, 10, 25, 0, 30, tzinfo=UTC)
HOURS = [START + timedelta(hours=hours) for hours in range(3)]
PERIOD = Period(HOURS[0], HOURS[-1], ZoneInfo("Europe/Berlin"))


def table(figure, title):
    columns, rows = chart_table(figure, title)
    return [tuple(row[column] for column in columns) for row in rows]


def test_a_sensors_download_has_its_points_with_offset_and_unit():
    figure = sensor_chart(SENSORS["temperature"].in_fahrenheit(), Line(HOURS, [0, -20, None]), [], PERIOD)
    assert table(figure, "Temperature") == [
        ("2026-10-25T02:30:00+02:00", "Temperature", 32, "°F"),
        ("2026-10-25T02:30:00+01:00", "Temperature", -4, "°F"),
    ]


def test_a_long_ranges_download_names_its_means_and_has_each_extreme_at_its_own_time():
    low, mean, high = (Line([time], [value]) for time, value in zip(HOURS, (12, 20, 41), strict=True))
    figure = sensor_chart(SENSORS["temperature"], Ranges(low, mean, high, 24), [], replace(PERIOD, zone=UTC))
    assert table(figure, "Temperature") == [
        ("2026-10-25T00:30:00+00:00", "Temperature, lowest in 24 h", 12, "°C"),
        ("2026-10-25T02:30:00+00:00", "Temperature, highest in 24 h", 41, "°C"),
        ("2026-10-25T01:30:00+00:00", "Temperature, mean of 24 h", 20, "°C"),
    ]


def test_a_band_with_a_gap_downloads_whole_and_in_order():
    days = [START + timedelta(days=days) for days in range(4)]
    low, mean, high = (Line(days, [base, base + 1, None, base + 2]) for base in (10, 20, 30))
    figure = sensor_chart(SENSORS["temperature"], Ranges(low, mean, high, 24), [], PERIOD)
    assert [row[2] for row in table(figure, "Temperature")] == [10, 11, 12, 30, 31, 32, 20, 21, 22]


def test_the_relays_download_names_each_relay():
    figure = relay_chart([(SENSORS["fan"], [Span(HOURS[0], HOURS[2], 1)])], PERIOD)
    assert [row[1:3] for row in table(figure, "Relays")] == [("Fan", "On")] * 2


def test_a_models_charts_download_under_their_own_headings():
    classes = [SimpleNamespace(label=label) for label in ("healthy", "leaf_mold")]
    section = SimpleNamespace(roc=[(0.1, 0.8)], classes=classes, confusion=[[9, 0], [2, 7]])
    assert chart_table(evidence.roc_chart(section), "ROC")[1] == [
        {"Healthy leaves called sick": 0.1, "Sick leaves caught": 0.8}
    ]
    assert table(evidence.confusion_chart(section), "Confusion")[:2] == [
        ("Healthy", "Healthy", 9),
        ("Healthy", label_name("leaf_mold"), 0),
    ]
