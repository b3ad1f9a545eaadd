"""What each release stored must open, whole, in every later one."""

import hashlib
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import timedelta
from zipfile import ZipFile

import pytest

from greenhouse.access.accounts import list_people
from greenhouse.alerting.records import alerts_between
from greenhouse.config.settings import load_settings
from greenhouse.discovery.mappings import load_mapping, mapping_path
from greenhouse.errors import LeafwatchError
from greenhouse.folder.home import STORE_FILE
from greenhouse.judging.renewing import renew_heads
from greenhouse.keeping.backup_file import verify
from greenhouse.photos.heads import policy_for
from greenhouse.photos.pictures import list_pictures, load_observation
from greenhouse.photos.storing import load_photo
from greenhouse.readings.diary import entries
from greenhouse.store import open_store
from greenhouse.store.postgres import Postgres
from greenhouse.store.upgrading import known_revisions, migrate
from inference import Observation, Policy, open_photo
from inference.heads import Head
from tests.keeping.make_fixture import START
from tests.support.stored import FIXTURES, files_of, tables_of, unpack

each_release = pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)


def assert_whole(leafwatch, home, revision):
    readings = leafwatch("export", "readings", "--format", "json").records()
    assert sorted(Counter(each["device"] for each in readings).values()) == [4, 260]
    temperatures = [(each["time"], each["value"]) for each in readings if each["sensor"] == "temperature"]
    assert {("2026-05-01T10:00:00+07:00", 18.5), ("2026-06-01T10:57:00+07:00", 32.75)} < set(temperatures)
    faults = [(each["time"], each["sensor"]) for each in readings if each["value"] is None]
    assert faults == [("2026-06-01T10:15:00+07:00", "soil_moisture")]
    frames = leafwatch("export", "frames", "--format", "json").records()
    assert [(each["rig_brown_percent"], each["decision"]) for each in frames] == [
        (5.0, None),
        (2.5, "early_blight"),
    ]
    assert len(leafwatch("review", "list", "--format", "json").records()) == 2
    assert "shed.csv" in leafwatch("imports", "list").stdout

    settings = load_settings(home)
    assert settings.targets["temperature"].high == 31
    assert load_mapping(mapping_path(home, settings.firebase.url)).readings[0].path == "SensorsData/*"
    with closing(open_store(home)) as store:
        upload, decided, _ = pictures = list_pictures(store)
        assert (upload.file, upload.plant, upload.note, upload.waiting) == (
            "leaf.jpg",
            "Row 2",
            "Spots",
            True,
        )
        assert (decided.decision.who, decided.decision.finding.advice) == ("Ana", "Prune")
        for picture in pictures:
            jpeg = load_photo(store, picture.photo)
            assert (hashlib.sha256(jpeg).hexdigest(), open_photo(jpeg).size) == (picture.photo, (320, 240))
            assert Observation.from_bytes(load_observation(store, picture.id)).has_leaf
        day = START, START + timedelta(days=1)
        assert [(each.care, each.note) for each in entries(store, *day)] == [("sprayed", "Copper, Süd row")]
        (alert,) = alerts_between(store, *day)
        assert (alert.kind, alert.acknowledged) == ("too_high", START + timedelta(minutes=57))
        (head,) = tables_of(home)["heads"]
        assert (head.active, head.origin, len(Head.from_bytes(head.data).labels)) == (True, "learned", 11)
        assert policy_for(store, "tomato") == Policy(1.01, 1.01)
        people = [(each.name, each.role) for each in list_people(store)]
        assert people == ([] if revision == "0005" else [("Ana", "admin")])
    assert "4 readings" in leafwatch("imports", "undo", 1).stdout


@each_release
def test_its_data_folder_opens_whole(fixture, leafwatch, home):
    unpack(fixture, home.parent)
    before = tables_of(home)
    open_store(home).close()
    after = tables_of(home)
    for name, rows in before.items():
        assert [
            {key: new._mapping[key] for key in old._fields}
            for old, new in zip(rows, after[name], strict=True)
        ] == [old._asdict() for old in rows]
    assert_whole(leafwatch, home, fixture.stem)


@pytest.mark.both_databases
@each_release
def test_its_backup_restores_whole(fixture, leafwatch, home, tmp_path):
    leafwatch("restore", ZipFile(fixture).extract("made.backup", tmp_path))
    assert_whole(leafwatch, home, fixture.stem)


def test_frames_that_the_first_release_kept_out_of_trends_are_judged_again(home):
    unpack(FIXTURES[0], home.parent)
    with closing(sqlite3.connect(home / STORE_FILE)) as old, old:
        old.execute("UPDATE diagnoses SET measurable = false")
    with closing(open_store(home)) as store:
        renew_heads(store)
        undecided = [each for each in list_pictures(store, "frame") if not each.decision]
        assert [each.measurable for each in undecided] == [True]


def test_an_upgrade_first_makes_a_copy_that_serves_as_the_old_store(home, tmp_path):
    before = tables_of(unpack(FIXTURES[0], home.parent))
    open_store(home).close()
    (copy,) = (home / "copies").iterdir()
    assert (copy.name, verify(copy).revision) == ("before-upgrade-0005.backup", "0005")
    (tmp_path / "back").mkdir()
    shutil.copy(copy, tmp_path / "back" / STORE_FILE)
    assert tables_of(tmp_path / "back") == before


def test_with_no_room_for_the_copy_the_store_stays_as_it_was(home, free_space, monkeypatch, tmp_path):
    before = tables_of(unpack(FIXTURES[0], home.parent))
    free_space(10_000_000)
    with pytest.raises(LeafwatchError, match=r"as it was.*10 MB free.*LEAFWATCH_COPIES"):
        open_store(home)
    assert (tables_of(home), files_of(home / "copies")) == (before, {})

    free_space(10**9)
    monkeypatch.setenv("LEAFWATCH_COPIES", str(tmp_path))
    open_store(home).close()
    assert verify(tmp_path / "before-upgrade-0005.backup").rows["readings"] == 264


def test_a_new_store_needs_no_copy(store, home):
    assert not (home / "copies").exists()


def test_postgresql_is_copied_before_an_upgrade_too(cluster, home, monkeypatch):
    earlier = known_revisions()[-2]
    with cluster.database(template="template0") as url:
        engine = Postgres(url).engine
        with engine.begin() as connection:
            migrate(connection, earlier)
            connection.exec_driver_sql("INSERT INTO diary (time, care, note) VALUES (1, 'fed', '')")
        engine.dispose()
        monkeypatch.setenv("LEAFWATCH_DATABASE_URL", url)
        open_store(home).close()
    assert verify(home / "copies" / f"before-upgrade-{earlier}.backup").rows["diary"] == 1
