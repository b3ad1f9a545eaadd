import json
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from data_sources import json_pages
from data_sources.keys import push_id
from data_sources.tables import grids
from greenhouse.files import database_import, export, file_series, table_import
from greenhouse.files.ledger import UNFINISHED, list_imports
from greenhouse.intake.samples import MAX_SENSORS
from greenhouse.readings import rollups
from greenhouse.store import schema
from greenhouse.times import DAY

START = int(datetime(2026, 6, 1, tzinfo=UTC).timestamp())
TIMES = range(START, START + 3 * DAY, 5400)
LOG = json.dumps({"log": {push_id(time): {"temp": time % 31, "hum": time % 7} for time in TIMES}})
TABLE = "time,temp,hum\n" + "".join(f"{time},{time % 31},{time % 7}\n" for time in TIMES)
FILES = {"log.json": LOG, "log.csv": TABLE}


@pytest.fixture
def in_small_parts(monkeypatch):
    monkeypatch.setattr(json_pages, "PAGE_CHARACTERS", 300)
    monkeypatch.setattr(database_import, "RECORDS_AT_ONCE", 20)
    monkeypatch.setattr(file_series, "READINGS_AT_ONCE", 20)
    monkeypatch.setattr(export, "READINGS_AT_ONCE", 20)
    monkeypatch.setattr(export, "SMALLEST_PAGE", 5)
    monkeypatch.setattr(rollups, "LONGEST_STRETCH", DAY)


def stop_at_second_part(monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    for module in (database_import, table_import):
        calls = iter([module.still_listed] if module is table_import else [])
        monkeypatch.setattr(module, "still_listed", lambda *given, calls=calls: next(calls, stop)(*given))


@pytest.mark.both_databases
@pytest.mark.parametrize("name", FILES)
def test_a_stopped_import_is_listed_and_running_it_again_completes_it(
    bring, stored, store, leafwatch, in_small_parts, name
):
    with pytest.MonkeyPatch.context() as patch:
        stop_at_second_part(patch)
        bring(FILES[name], name=name, status=1)
    assert 0 < len(stored("time")) < 2 * len(TIMES)
    assert [each.summary for each in list_imports(store)] == [UNFINISHED]
    bring(FILES[name], name=name)
    assert stored("value") == [value for time in TIMES for value in (time % 7 or None, temperature(time))]
    days = sa.select(sa.func.sum(schema.rollups.c.total)).where(schema.rollups.c.width == DAY)
    with store.read() as connection:
        assert connection.scalar(days) == sum(filter(None, stored("value")))
    (finished,) = list_imports(store)
    leafwatch("imports", "undo", finished.number)
    assert stored("time") == []


def temperature(time):
    """Both at 0 is a probe that gave no answer."""
    return time % 31 if time % 31 or time % 7 else None


def test_an_export_says_how_many_readings_it_held_twice(bring):
    records = {push_id(START + step): {"ts": START, "temp": 20} for step in range(3)}
    assert "Left out 2 readings for a moment" in bring(json.dumps({"log": records}), name="log.json")


def test_a_record_with_too_many_sensors_takes_no_room_from_those_after_it(bring, stored):
    flood = {"temp": 20} | {f"level{number}": 1 for number in range(5 * MAX_SENSORS)}
    records = {push_id(START): flood, push_id(START + 60): {"temp": 21, "ph": 6}}
    said = bring(json.dumps({"log": records}), name="log.json")
    assert "Left out 500 readings past the limits of 100 sensors" in said
    assert stored("sensor", "value") == [("temperature", 20), ("ph", 6), ("temperature", 21)]


def test_devices_past_the_limit_are_counted_and_the_others_go_on(bring, stored, monkeypatch):
    monkeypatch.setattr("greenhouse.intake.samples.MAX_DEVICES", 2)
    records = {push_id(START + 60 * step): {"device": name, "temp": 20} for step, name in enumerate("abca")}
    assert "Left out 1 reading past" in bring(json.dumps({"log": records}), name="log.json")
    assert stored("device") == ["a", "b", "a"]


def nested(levels):
    return (
        '{"temp": 20, "time": "2026-06-01 08:00", "x":'
        + "[" * (levels - 1)
        + '"]]{"'
        + "]" * (levels - 1)
        + "}"
    )


def test_an_export_may_be_as_deep_as_a_database(bring):
    assert "deeper than a database's 32 levels" in bring(nested(34), name="deep.json", status=1)
    assert "Added 1 reading" in bring(nested(33), name="deep.json")


def test_a_broken_export_is_placed_by_line_and_column_and_stores_nothing(bring, stored, monkeypatch):
    monkeypatch.setattr(json_pages, "LOOK_AHEAD", 100)
    lines = json.dumps(json.loads(LOG), indent=1).splitlines()
    lines[-4] = '   "hum": x'
    assert f"line {len(lines) - 3}, column 11" in bring("\n".join(lines), name="log.json", status=1)
    assert stored("time") == []


@pytest.mark.parametrize(
    ("name", "content", "limit"),
    [
        ("a.json", lambda: json.dumps({"photo": "x" * 13_000_000}), "12 million characters"),
        ("a.csv", lambda: "time,temp\n" + "," * (grids.MAX_LINE + 1), "100,000 characters"),
        ("a.csv", lambda: "time" + ",x" * 9000 + "\n2026-06-01" + ",1" * 9000, "500 columns"),
        ("a.csv", lambda: "time" + ",x" * 499 + "\n" + "2026-06-01,1\n" * 25_000, "12 million cells"),
    ],
    ids=["text", "line", "columns", "cells"],
)
def test_a_file_past_a_limit_is_told_the_limit(bring, name, content, limit):
    assert limit in bring(content(), name=name, status=1)
