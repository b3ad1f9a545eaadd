"""What discovery makes of names and values, and what it refuses to guess."""

from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_sources.clocks import parse_stamp
from data_sources.keys import push_id
from data_sources.memory import MemoryTree
from data_sources.reader import read_feed
from data_sources.stamps import standard_stamp
from data_sources.units import as_quantity
from greenhouse.discovery.interpreting import Interpreter
from greenhouse.discovery.layouts import discover
from greenhouse.discovery.mappings import Mapping, load_mapping
from greenhouse.folder.documents import FileDocument

NOW = 1780000000


def log(*records):
    return {push_id(NOW - 9000 + 60 * index): record for index, record in enumerate(records)}


def found(tree):
    """Each sensor's values, and the notes."""
    discovery, values = discover(MemoryTree(tree), UTC, NOW), {}
    for feed in discovery.layout.readings:
        for sample in read_feed(MemoryTree(tree), feed, NOW):
            for key, _, value in Interpreter(feed).readings(sample.fields):
                values.setdefault(key, []).append(value)
    return values, " ".join(discovery.notes)


@pytest.mark.parametrize(
    ("key", "names"),
    [
        (
            "temperature",
            "TEMP|airTemp|Temperature (°C)|temperatura_aire|suhu_udara|Lufttemperatur|温度|teplota",
        ),
        ("humidity", "RH|Humid 1|humidité|Luftfeuchtigkeit|kelembapan|Độ ẩm|Влажность|dht22_humidity"),
        (
            "soil_moisture",
            "soilmoisture|SOIL|soil_humidity|umidadeSolo|kelembaban_tanah|Bodenfeuchte|土壤湿度",
        ),
        ("co2", "CO2|co2_ppm|CO₂"),
        ("illuminance", "lux|light_lux|BH1750_light"),
    ],
)
def test_a_sensor_is_known_in_any_case_and_language(key, names):
    for name in names.split("|"):
        assert found({"log": log({name: 30})})[0] == {key: [30]}, name


@pytest.mark.parametrize(
    "name", ["soilTemp", "water_temperature", "suhu_air", "cpuTemp", "heatIndex", "tempAvg"]
)
def test_another_temperature_keeps_its_own_name(name):
    assert found({"log": log({name: 30})})[0] == {name: [30]}


@pytest.mark.parametrize(
    "tree",
    [
        {"tempThreshold": 30, "temp_max": 30, "setTemp": 30},
        {"config": {"temperature": 30}, "Setpoints": {"temp": 30}, "control": {"temperature": 30}},
        {"limits": {"temperature": {"min": 30}}, "alerts": log({"temperature": 30})},
        {"plants": log({"name": "Basil", "temperature": 30}), "daily": {"2026-05-01": {"temp": 30}}},
    ],
)
def test_what_was_not_measured_is_no_sensor(tree):
    assert found(tree | {"now": {"temp": 21}})[0] == {"temperature": [21]}


@pytest.mark.parametrize(
    ("record", "kept_as"),
    [
        ({"temp": 75}, {"temp_raw"}),
        ({"soil": 2800}, {"soil_raw"}),
        ({"humidity": 0.61}, {"humidity_raw"}),
        ({"waterLevel": 40}, {"water_level"}),
        ({"light": 700}, {"light"}),
        ({"v": 24}, {"v"}),
        ({"dht_temp": 20, "bmp280_temp": 22}, {"dht_temp", "bmp280_temp"}),
    ],
)
def test_what_is_ambiguous_is_kept_apart_and_named(record, kept_as):
    values, notes = found({"log": log(record)})
    assert values.keys() == kept_as
    assert all(f"/log/{name}" in notes for name in record)


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([{"temp": t} for t in (22, -1, -127, 85)], {"temperature": [22, None, None, None]}),
        ([{"temp": t} for t in (2, -1, 0)], {"temperature": [2, -1, 0]}),
        ([{"ph": ph} for ph in (6.1, -999, 0)], {"ph": [6.1, None, 0]}),
        ([{"tempC": 25, "tempF": 77}], {"temperature": [25]}),
        ([{"temperature": {"value": 77, "unit": "F"}}], {"temperature": [25]}),
        (
            [{"soil1": 30, "soil2": 400}, {"soil2": 40}, {"soil2": 41}],
            {"soil_moisture_1": [30], "soil_moisture_2": [None, 40, 41]},
        ),
        (
            [{"kipas": "ON", "pump": 1, "lamp": False, "online": True}],
            {"fan": [1], "pump": [1], "grow_light": [0]},
        ),
        ([{"buffer_pump": 1.0, "soil_pump": 0}], {"buffer_pump": [1], "soil_pump": [0]}),
        ([{"fan": 0}, {"fan": 1200}], {"fan_sensor": [0, 1200]}),
    ],
)
def test_values_settle_faults_units_and_relays(records, expected):
    assert found({"log": log(*records)})[0] == expected


def test_a_date_that_could_be_either_way_round_is_asked_about():
    discovery = discover(MemoryTree({"log": {"03-04-2025": {"14:30": {"temp": 20}}}}), UTC, NOW)
    assert discovery.layout.readings[0].day_first is None
    assert "day_first" in discovery.notes[0]


FORMS = [
    ("%Y-%m-%d %H:%M:%S", None),
    ("%Y/%m/%d_%H-%M-%S", None),
    ("%Y%m%d%H%M%S", None),
    ("%d.%m.%Y %H:%M:%S", True),
    ("%m/%d/%Y, %I:%M:%S %p", False),
    ("%H:%M:%S %d-%m-%y", True),
    ("%A, %B %d %Y %H:%M:%S", None),
    ("%a %b %d %H:%M:%S %Y", None),
]


@given(st.integers(1_500_000_000, 2_000_000_000), st.sampled_from(FORMS))
def test_a_time_reads_back_however_firmware_writes_it(seconds, form):
    time = datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)
    assert parse_stamp(standard_stamp(time.strftime(form[0]), form[1])) == time


@pytest.mark.parametrize("text", ["2025-06-20", "14:30", "1,234", "5 minutes ago", "v2", "1.2.3"])
def test_text_that_starts_with_digits_is_no_quantity(text):
    assert as_quantity(text)[0] is None


KEYS = st.sampled_from(
    "temp|hum|soil|1|2|on|value|time|day|ts|devices|dev1|SensorsData|relays|leaf_conditions|name|unit|deviceId|"
    f"2025|06|2025-06-20|14:30|1750404600|Data9|{push_id(NOW - 60)}|{push_id(NOW - 99)}|a.b|*| |é".split("|")
)
VALUES = st.sampled_from(
    [None, True, 0, -1, 24.5, 1e308, NOW, "ON", "nan", "77F", "2025-06-20", "14:30", "gs://b/a"]
)
TREES = st.recursive(
    VALUES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4)
)


@given(TREES)
def test_any_tree_gives_a_mapping_that_reads_it_and_survives_saving(tree):
    found(tree)
    layout = discover(MemoryTree(tree), UTC, NOW).layout
    with TemporaryDirectory() as folder:
        Mapping(FileDocument(Path(folder), "mappings/any.toml"), layout, []).save()
        assert load_mapping(FileDocument(Path(folder), "mappings/any.toml")) == layout
