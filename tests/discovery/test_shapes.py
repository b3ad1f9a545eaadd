"""The shapes that rigs give their databases, each as an export and as a live database."""

import json
import os
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from data_sources import paging
from data_sources.keys import push_id
from greenhouse.times import utc_now

ZONE = "Asia/Bangkok"
EPOCH = 1750404600
AT, LATER = "2025-06-20T14:30:00+07:00", "2025-06-20T14:35:00+07:00"
A, B = push_id(EPOCH), push_id(EPOCH + 300)
UID = "Xk3fPq9ZrT0aLmN8bVc2YdE5gH1j"


def at(sensor, value, time=AT, device="rig"):
    return time, device, sensor, value


SHAPES = {
    "records whose fields come and go": (
        {
            "log": {
                A: {"temp": 24.1, "soil": 40, "ts": EPOCH},
                B: {"temp": 24.3, "pH": 6.1, "ts": EPOCH + 300},
            }
        },
        [
            at("soil_moisture", 40),
            at("temperature", 24.1),
            at("pH", 6.1, LATER),
            at("temperature", 24.3, LATER),
        ],
    ),
    "latest and history for each device": (
        {name: {"latest": {"t": t}, "history": {A: {"t": t}}} for name, t in (("dev1", 24.1), ("dev2", 19))},
        [at("temperature", 24.1, device="dev1"), at("temperature", 19, device="dev2")],
    ),
    "a list for each sensor, date and time apart": (
        {"graph": {"hum": {push_id(EPOCH + 9): {"day": "2025-06-20", "time": "14:30:00", "hum": 61}}}},
        [at("humidity", 61)],
    ),
    "bare values with units": (
        {"DHT11": {"Temperature": {A: "24.10°C", B: "77 °F"}, "Humidity": {A: "61.5%"}}},
        [at("humidity", 61.5), at("temperature", 24.1), at("temperature", 25, LATER)],
    ),
    "epoch keys and numbers as text": (
        {
            "UsersData": {
                "u1": {"readings": {EPOCH: {"temperature": "24.10"}, EPOCH + 300: {"temperature": "nan"}}}
            }
        },
        [at("temperature", 24.1, device="u1"), at("temperature", None, LATER, "u1")],
    ),
    "millisecond keys under a user": (
        {"users": {UID: {"email": "a", "age": 31, "data": {EPOCH * 1000: {"SoilMoisture": 40}}}}},
        [at("soil_moisture", 40, device=UID)],
    ),
    "server time": (
        {"data": {A: {"moisture": 40, "timestamp": EPOCH * 1000}}},
        [at("soil_moisture", 40)],
    ),
    "local time with a Z": ({"humidity": {"2025-06-20T14:30:00Z": 61}}, [at("humidity", 61)]),
    "an epoch that is local time": (
        {"log": {A: {"temp": 24.1, "time": EPOCH + 7 * 3600}}},
        [at("temperature", 24.1)],
    ),
    "a backlog uploaded at once": (
        {"log": {push_id(EPOCH + 9e5 + n): {"temp": n, "ts": EPOCH + 300 * n} for n in (0, 1)}},
        [at("temperature", 0), at("temperature", 1, LATER)],
    ),
    "date then time": (
        {"logs": {"2025-06-19": {"23:00:00": {"temp": 20}}, "2025-06-20": {"14:30:00": {"temp": 24.1}}}},
        [at("temperature", 20, "2025-06-19T23:00:00+07:00"), at("temperature", 24.1)],
    ),
    "year, month, day and time": (
        {"riwayat": {"2025": {"06": {"20": {"14-30": {"suhu": 24.1, "kelembabanTanah": 40}}}}}},
        [at("soil_moisture", 40), at("temperature", 24.1)],
    ),
    "day first, with a 12-hour clock": (
        {"datos": {A: {"fecha": "20/6/2025", "hora": "2:30:00 PM", "humedad_suelo": "40,5"}}},
        [at("soil_moisture", 40.5)],
    ),
    "uptime beside push ids": (
        {"history": {A: {"temp": 24.1, "timestamp": "183042"}}},
        [at("temperature", 24.1)],
    ),
    "an array with holes and stamps": (
        {"history": [None, {"temp": 24.1, "ts": EPOCH}, {"temp": 24.3, "ts": EPOCH + 300}]},
        [at("temperature", 24.1), at("temperature", 24.3, LATER)],
    ),
    "a history that was given up": (
        {"latest": {"temp": 24.1, "ts": EPOCH}, "history": {push_id(EPOCH - 10 * 86400): {"temp": 20}}},
        [at("temperature", 20, "2025-06-10T14:30:00+07:00"), at("temperature", 24.1)],
    ),
    "random keys": (
        {
            "readings": {
                "6f1c0a52-9d3e-4b7a-8c11-2f5e7d90ab34": {
                    "temp": 24.1,
                    "createdAt": "2025-06-20T07:30:00.000Z",
                }
            }
        },
        [at("temperature", 24.1)],
    ),
    "a word before the time in each key": (
        {"now": {"temp": 24.1}, "old": {f"t_{EPOCH}": {"temp": 24.1}}},
        [at("temperature", 24.1)],
    ),
    "one list for several devices": (
        {"log": {A: {"deviceId": "north", "temp": 20}, B: {"deviceId": "south", "temp": 30}}},
        [at("temperature", 20, device="north"), at("temperature", 30, LATER, "south")],
    ),
    "one value a record": (
        {"log": {A: {"sensor": "temperature", "value": 20}, B: {"sensor": "CO2", "value": 410}}},
        [at("temperature", 20), at("co2", 410, LATER)],
    ),
    "a dated node with pumps and set-points": (
        {
            "house": {
                "tempF": 77,
                "maxTemp": 30,
                "time": EPOCH,
                "pumps": [None, {"on": True}, {"on": False}],
            },
            "settings": {"temperature": 18, "humidity": 50},
        },
        [at("pump1", 1), at("pump2", 0), at("temperature", 25)],
    ),
}


@pytest.mark.parametrize("way", ["imported", "synced"])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_its_readings_once(request, rows, shape, way):
    tree, expected = SHAPES[shape]
    for _ in range(2):
        request.getfixturevalue(way)(json.loads(json.dumps(tree)), ZONE)
    assert rows() == expected


def test_wild_stamps_take_the_time_of_their_push_ids(imported, rows):
    stamps = [12, EPOCH + 60, (EPOCH + 120) * 1000, 4070908800]
    imported({"log": {push_id(EPOCH + 60 * n): {"temp": 20, "ts": ts} for n, ts in enumerate(stamps)}}, ZONE)
    assert [time[11:16] for time, *_ in rows()] == ["14:30", "14:31", "14:32", "14:33"]


NODE = {"Sensor": {"Temperature": 24.1, "Humid 1": 60}}


def test_a_node_with_no_time_is_not_passed_off_as_now_by_an_import(imported, rows):
    imported(NODE)
    assert rows() == []


def test_a_node_with_no_time_is_recorded_when_it_changes(synced, leafwatch, database, rows, monkeypatch):
    synced(NODE)
    monkeypatch.setattr("greenhouse.polling.true_time.to_seconds", lambda time: int(time.timestamp()) + 60)
    leafwatch("sync")
    database.set("Sensor/Temperature", 25)
    leafwatch("sync")
    assert [row[2:] for row in rows()] == [
        *[("humidity", 60), ("temperature", 24.1)],
        *[("humidity", 60), ("temperature", 25)],
    ]


def test_a_relay_with_no_time_is_as_fresh_as_its_devices_history(synced, leafwatch, database, rows):
    now = utc_now()
    synced({"log": {push_id(now.timestamp() - 9e5): {"temp": 20}}, "heater": {"isOn": True, "setOn": False}})
    assert [row[2] for row in rows()] == ["temperature"]
    database.push("log", {"temp": 21}, now)
    leafwatch("sync")
    leafwatch("sync")
    assert [row[2:] for row in rows()[1:]] == [("heater", 1), ("temperature", 21)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            {"183042": {"temp": 24.1, "timestamp": "183042"}},
            {"183042": {"temp": 24.1, "timestamp": "183042"}, "5000": {"temp": 25}},
        ),
        ([None, {"temp": 24.1}, {"temp": 24.3}], [None, {"temp": 24.3}, {"temp": 25}]),
        ({"Data8": 24.0, "Data9": 24.1}, {"Data8": 24.0, "Data9": 24.1, "Data10": 25}),
    ],
    ids=["uptime after a reboot", "an array that moves up", "counters"],
)
def test_where_keys_tell_no_time_only_what_is_seen_to_arrive_is_dated(
    synced, leafwatch, database, rows, before, after
):
    synced({"temperature": before})
    assert rows() == []
    database.set("temperature", after)
    leafwatch("sync")
    ((time, *reading),) = rows()
    assert reading == ["rig", "temperature", 25]
    assert utc_now() - datetime.fromisoformat(time) < timedelta(minutes=5)


@pytest.mark.parametrize("clock", ["{0:%H:%M:%S}", "{0.hour}:{0.minute}:{0.second}"])
def test_days_are_paged_and_followed_past_midnight(synced, leafwatch, database, rows, monkeypatch, clock):
    monkeypatch.setattr(paging, "PAGE_SIZE", 5)
    times = [datetime(2025, 6, 19, tzinfo=UTC) + timedelta(hours=hours) for hours in range(60)]
    for index, time in enumerate(times):
        database.set(f"logs/{time:%Y-%m-%d}/{clock.format(time)}", {"lux": index})
        if index in (33, 59):
            synced(database.root)
    assert [(datetime.fromisoformat(time), value) for time, _, _, value in rows()] == [
        *zip(times, range(60), strict=True)
    ]


def test_a_real_export_imports_and_syncs_to_the_same_rows(leafwatch, database, rows, monkeypatch, tmp_path):
    export = Path(os.environ.get("LEAFWATCH_SHARED", "shared"), "rtdb", "larvae-farm.json")
    if not export.exists():
        pytest.skip("LEAFWATCH_SHARED does not hold the real export")
    leafwatch("import", export, "--timezone", "Africa/Kampala")
    from_export, values = rows(), defaultdict(list)
    for _, _, sensor, value in from_export:
        values[sensor].append(value)
    good = {sensor: [value for value in each if value is not None] for sensor, each in values.items()}
    assert {sensor: (len(values[sensor]), min(each), max(each)) for sensor, each in good.items()} == {
        "temperature": (4227, 19.3, 35.2),
        "humidity": (4224, 50.6, 90.7),
        "illuminance": (4140, 0, 16665.83203),
    }
    assert (from_export[0][0], from_export[-1][0]) == (
        "2023-03-13T16:08:17+03:00",
        "2023-05-02T15:31:22+03:00",
    )

    monkeypatch.setenv("LEAFWATCH_HOME", str(tmp_path / "live"))
    database.set("", json.loads(export.read_bytes()))
    assert "UTC+03:00" in leafwatch("connect", database.url).stdout
    assert database.bytes_sent < export.stat().st_size / 10
    leafwatch("connect", "--timezone", "Africa/Kampala")
    leafwatch("sync")
    assert rows() == from_export
    database.reset_counts()
    assert leafwatch("sync").stdout == "Nothing new.\n"
    assert database.bytes_sent < 3000
