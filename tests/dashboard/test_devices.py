import json
import os
import re
from datetime import timedelta

import pytest

from data_sources.layout import Layout
from data_sources.memory import MemoryTree
from data_sources.plantesa import PLANTESA
from data_sources.source import Source
from greenhouse.config.settings import Settings, load_settings, update_settings
from greenhouse.folder.documents import list_documents
from greenhouse.polling.recorder import Recorder
from tests.dashboard.reading import charts, tile, trace, words
from tests.support.database import ELSEWHERE
from tests.support.keys import private_key, secret_line, service_account
from tests.support.rig import Rig, node


@pytest.fixture
def three(greenhouse, home):
    """For an hour, one rig has been cool, one has been at 36 °C, and one has been silent."""
    times = [greenhouse.now - timedelta(minutes=minutes) for minutes in range(60, -1, -3)]
    gone = node(greenhouse.now - timedelta(days=2))
    greenhouse.recorder.take_snapshots(
        (time, {"a": node(time, temperature=22), "b": gone, "c": node(time, temperature=36)})
        for time in times
    )
    update_settings(home, devices={"a": {"name": "Cool"}, "b": {"name": "Gone"}, "c": {"name": "Hot"}})


def listed(page):
    return re.findall(r"badge\[:material.*\] \*\*(\w+)\*\*", words(page))


def test_devices_are_listed_worst_first_each_under_its_own_crop(three, show, home):
    # 36 °C suits mango only by day, and the test may run at any hour.
    update_settings(home, daytime={"start": "00:00", "end": "23:59"})
    assert listed(show("overview")) == ["Hot", "Gone", "Cool"]
    page = show("settings", section="Devices")
    page.selectbox(key="crop-c").select("mango")
    page.button[0].click().run()
    assert load_settings(home).for_device("c").crop == "mango"
    assert listed(show("overview"))[0] == "Gone"


def test_climate_compares_them(three, show):
    page = show("climate", section="Compare", range="Day")
    assert {*trace(page, "Cool")["y"]} == {22}
    assert {*trace(page, "Hot")["y"]} == {36}
    assert "No usable readings from Gone" in words(page)


def test_leaf_health_never_mixes_two_cameras(greenhouse, store, database, show):
    for name, brown in (("north", 4), ("south", 40)):
        database.set("", {})
        Rig(database).photograph(greenhouse.now - timedelta(minutes=5), brown=brown)
        layout = Layout(camera=name, camera_lists=PLANTESA.camera_lists)
        Recorder(store, Source(name, MemoryTree(database.root), layout=layout), Settings()).sync()
    for camera, brown in (("north", 4), ("south", 40)):
        page = show("leaf_health").selectbox(key="camera").select(camera).run()
        drawn = [each.get("y", []) for chart in charts(page) for each in chart["data"]]
        assert {4, 22, 40} & {value for values in drawn for value in values} == {brown}


def look(page, url, key=None):
    page.text_input[0].set_value(url)
    if key:
        page.file_uploader[0].upload("key.json", json.dumps(key).encode(), "application/json")
    return page.button[0].click().run()


@pytest.fixture
def connect_page(greenhouse, show):
    # With a reading stored, no demo is built.
    greenhouse.record([{}])
    return show("connect")


def test_a_database_is_previewed_and_saved_only_when_confirmed(connect_page, database, home):
    database.push("log", {"suhu": 24.1, "**pump**": True})
    page = look(connect_page, database.url, service_account())
    assert (tile(page, "Temperature").value, tile(page, "**pump**").value) == ("24.1 °C", "On")
    assert list_documents(home) == []

    page.button[-1].click().run()
    saved = load_settings(home).firebase
    assert [path for path in home.rglob("*.*") if secret_line().encode() in path.read_bytes()] == [
        saved.credentials
    ]
    assert os.name == "nt" or saved.credentials.stat().st_mode & 0o077 == 0


def test_each_way_to_fail_is_explained(connect_page, database):
    assert "not a Realtime Database address" in words(look(connect_page, "demo"))
    assert "the database is empty" in words(look(connect_page, database.url))
    for fault, sentence in (("region", ELSEWHERE), (401, "refused access")):
        database.fault = fault
        assert sentence in words(look(connect_page, database.url))
        assert "What is there" not in words(connect_page)
    said = words(look(connect_page, database.url, service_account(private_key=private_key()[:400])))
    assert "not a whole service account key" in said
    assert secret_line() not in said
