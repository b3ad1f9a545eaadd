import json
from datetime import timedelta

import pytest

from greenhouse.config.settings import Settings, update_settings
from greenhouse.readings.devices import has_data, list_devices
from greenhouse.readings.history import summary
from greenhouse.times import utc_now
from tests.support.greenhouse import START, STEP, Greenhouse
from tests.support.rig import UID, node

pytestmark = pytest.mark.both_databases


def log(*hours, value=20):
    return "time,temp\n" + "".join(f"2026-06-13 {hour:02}:00,{value + hour}\n" for hour in hours)


def test_an_undo_leaves_what_another_file_also_brought(leafwatch, bring, stored, store):
    assert "imports undo 1" in bring(log(1, 2, 3))
    assert "Stored before: 2 readings" in bring(log(2, 3, 4))
    assert "Nothing new" in bring(log(3))
    assert has_data(store)
    assert [each["number"] for each in leafwatch("imports", "list", "--format", "json").records()] == [2, 1]
    assert leafwatch("imports", "undo", 1).stdout == "Removed 1 reading.\n"
    assert stored("value") == [22, 23, 24]
    channel = list_devices(store, Settings())[0].channels["temperature"]
    assert (summary(store, channel, START, utc_now()).low, channel.hold) == (22, timedelta(hours=3))
    assert "no import 1" in leafwatch("imports", "undo", 1, status=1).stderr
    leafwatch("imports", "undo", 2)
    assert not has_data(store)
    assert "imports undo 3" in bring(log(1))


def test_a_different_value_for_a_stored_moment_replaces_nothing(bring, stored):
    bring(log(1))
    assert "Left out 1 reading" in bring(log(1, value=10))
    bring(log(1, value=10), "--device", "South")
    assert stored("device", "value") == [("Imported readings", 21), ("South", 11)]


def test_a_device_goes_by_its_given_name_and_is_found_by_its_name_in_the_settings(bring, stored, store, home):
    settings = update_settings(home, devices={"a1": {"name": "North house"}})
    bring(log(1), "--device", "North house")
    bring(log(2), "--device", "South house")
    assert stored("device") == ["a1", "South house"]
    assert [device.name for device in list_devices(store, settings)] == ["South house", "North house"]


def test_the_same_file_read_another_way_replaces_itself(bring, stored):
    bring(log(1, 2))
    assert "This file is import 1" in bring(log(1, 2), name="copy.csv")
    assert "replaces import 1" in bring(log(1, 2), "--temperature-unit", "F", zone="Asia/Tokyo")
    assert stored("time") == ["2026-06-13T01:00:00+09:00", "2026-06-13T02:00:00+09:00"]
    assert stored("value") == pytest.approx([-6.11, -5.56], abs=0.01)


def test_a_rigs_readings_outlast_an_undo_and_a_files_outlast_a_correction(leafwatch, bring, store):
    house = Greenhouse(store)
    house.record([{"temperature": 21}])
    rows = "".join(f"{(START + STEP * step).isoformat()},{20 + step},500\n" for step in (1, 2, 3))
    bring(f"time,temp,co2\n{rows}", "--device", UID)
    house.record([{"temperature": 22}])
    house.restart(invert_light=False)
    assert (house.values("temperature"), house.values("co2")) == ([21, 22, 23], [500] * 3)
    leafwatch("imports", "undo", 1)
    assert (house.values("temperature"), house.values("co2")) == ([21, 22], [])


def test_an_undo_of_a_database_export_leaves_the_earlier_one(leafwatch, bring, stored):
    def export(minutes, frames):
        lists = {f"k{n}": {"timestamp": f"2026-06-01_06-{n}0", "brown_percentage": n} for n in range(frames)}
        nodes = {UID: node(START + timedelta(minutes=minutes))}
        return json.dumps({"SensorsData": nodes, "brown_spots_percentage": lists})

    def everything():
        return stored("time", "sensor", "value"), leafwatch("export", "frames").stdout

    bring(export(0, 1), name="first.json")
    before = everything()
    bring(export(3, 3), name="second.json")
    assert leafwatch("imports", "undo", 2).stdout == "Removed 13 readings and 2 frames.\n"
    assert everything() == before
    assert "Added 13 readings" in bring(export(3, 3), name="second.json")


def test_correcting_a_log_that_has_grown_doubles_nothing(bring, stored):
    bring(log(1, 2), zone="UTC")
    assert "replaces" not in bring(log(1, 2, 3), zone="UTC")
    bring(log(1, 2, 3, 4), zone="Europe/Berlin")
    assert stored("time") == [f"2026-06-13T0{hour}:00:00+02:00" for hour in (1, 2, 3, 4)]


def test_correcting_the_device_keeps_the_zone(bring, stored, leafwatch, tmp_path):
    bring(log(1), zone="Europe/Berlin")
    bring(log(5), zone="UTC")
    (tmp_path / "again.csv").write_text(log(1))
    leafwatch("import", tmp_path / "again.csv", "--device", "North")
    assert ("North", "2026-06-12T23:00:00+00:00") in stored("device", "time")
