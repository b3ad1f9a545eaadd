"""Correcting a mapping, a database that grows, and several databases at once."""

import threading
from datetime import timedelta

import pytest

from data_sources.keys import push_id
from greenhouse.config.settings import Settings, load_settings, update_settings
from greenhouse.photos.pictures import list_pictures
from greenhouse.readings.devices import list_devices
from greenhouse.readings.source_health import source_health
from greenhouse.service.crew import record_until
from greenhouse.times import utc_now
from tests.browser.driving import wait_until
from tests.support.database import FakeDatabase
from tests.support.rig import UID, Rig

EPOCH = 1750404600
LOG = {
    "log": {
        push_id(EPOCH + 60 * n): {"temp": 77, "soil": 3000, "time": f"2025-06-20 07:3{n}"} for n in (0, 1)
    }
}


def correct(home, old, new):
    (path,) = (home / "mappings").iterdir()
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def second():
    with FakeDatabase() as database:
        yield database


@pytest.mark.parametrize("way", ["imported", "synced"])
def test_a_correction_applies_to_the_past_and_is_kept(request, rows, home, way):
    take = request.getfixturevalue(way)
    assert "may be °F" in take(LOG)
    correct(home, '{sensor = "temp_raw"}', '{sensor = "temperature", unit = "F"}')
    correct(home, '{sensor = "soil_raw"}', '{sensor = "soil_moisture", scale = -0.025, offset = 100}')
    correct(home, 'device = "rig"', 'device = "shed"')
    assert "may be °F" not in take(LOG)
    assert [row[1:] for row in rows()] == [("shed", "soil_moisture", 25), ("shed", "temperature", 25)] * 2


@pytest.mark.parametrize(
    ("old", "new"), [("sensor =", "sensr ="), ('"list"', '"table"'), ('"log"', '"a.b"'), ("]]", "]")]
)
def test_a_slip_in_the_mapping_is_one_sentence_and_loses_nothing(synced, leafwatch, rows, home, old, new):
    synced(LOG)
    before = rows()
    correct(home, old, new)
    (line,) = leafwatch("sync", status=1).stderr.splitlines()
    assert "mappings" in line
    assert rows() == before


def test_a_device_that_comes_later_is_found_and_a_dropped_feed_stays_dropped(
    synced, leafwatch, database, rows, home
):
    synced({})
    for name in ("dev1", "dev2"):
        database.push(f"devices/{name}/log", {"temp": 20})
    leafwatch("sync")
    (path,) = (home / "mappings").iterdir()
    path.write_text(path.read_text().rpartition("[[readings]]")[0])
    database.push("devices/dev3/log", {"temp": 20})
    leafwatch("sync")
    assert sorted(row[1] for row in rows()) == ["dev1", "dev3"]


def test_passwords_beside_readings_are_not_stored(synced, rows, home):
    synced({"dev1": {"temp": 20, "wifiPassword": "hunter2", "link": "gs://demo/a.jpg?token=hunter2"}})
    assert len(rows()) == 1
    assert not any(b"hunter2" in path.read_bytes() for path in home.rglob("*.*"))


def test_a_list_of_storage_links_is_a_camera(leafwatch, database, storage, store, corpus):
    storage.put("cam/1.jpg", corpus.jpegs(1)[0])
    database.push("shots", {"imageUrl": f"gs://{storage.name}/cam/1.jpg", "timestamp": "183042"})
    assert "frame was fetched" in leafwatch("connect", database.url, "--bucket", storage.name).stdout
    leafwatch("sync")
    (frame,) = list_pictures(store, "frame")
    assert frame.photo and frame.diagnosis  # noqa: PT018


def test_two_projects_with_the_same_names_share_no_history(leafwatch, database, second, store, home):
    now = utc_now()
    for each, temperature, zone in ((database, 20, "Asia/Jakarta"), (second, 30, "Asia/Tokyo")):
        Rig(each).report(now, temperature=temperature)
        Rig(each).photograph(now - timedelta(minutes=5))
        leafwatch("connect", each.url, "--timezone", zone, "--rig-timezone", "Asia/Jakarta")
    second.fault = 401
    assert second.url in leafwatch("sync", status=1).stderr
    second.fault = None
    leafwatch("sync")
    settings = load_settings(home)
    assert {
        (device.key == UID, settings.for_device(device.key).timezone, device.channels["temperature"].value)
        for device in list_devices(store, settings)
    } == {(True, "Asia/Jakarta", 20), (False, "Asia/Tokyo", 30)}
    assert len({frame.device for frame in list_pictures(store, "frame")}) == 2

    second.fault = 401
    leafwatch("sync", status=1)
    leafwatch("connect", second.url, "--remove")
    assert source_health(store).problem is None
    assert len(list_devices(store, settings)) == 2


def test_exports_of_different_rigs_share_no_history(imported, rows):
    for path in ("log", "data"):
        imported({path: {push_id(EPOCH): {"temp": 20}}}, name=f"{path}.json")
    assert len({device for _, device, _, _ in rows()}) == 2


def test_a_database_that_hangs_delays_no_other(database, second, store, home, monkeypatch):
    monkeypatch.setattr("data_sources.firebase.TIMEOUT_SECONDS", 600)
    database.fault = "hang"
    Rig(second).report(utc_now())
    update_settings(home, firebase={"url": database.url}, more_firebase=[{"url": second.url}])
    stop = threading.Event()
    thread = threading.Thread(target=record_until, args=(stop, store, home))
    thread.start()
    try:
        wait_until(lambda: database.requests and list_devices(store, Settings()))
        assert len(database.requests) == 1
    finally:
        database.closing.set()
        stop.set()
        thread.join()
