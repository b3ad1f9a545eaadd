import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from itertools import count
from pathlib import Path

import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

from greenhouse.access.accounts import add_person
from greenhouse.config.settings import load_settings, update_settings
from greenhouse.folder.documents import document, list_documents
from greenhouse.folder.home import DATABASE_VARIABLE, STORE_FILE
from greenhouse.keeping import copying
from greenhouse.keeping.backup_file import verify
from greenhouse.keeping.redacting import without_tokens
from greenhouse.readings.diary import add_entry
from greenhouse.store import open_store
from greenhouse.store.access_schema import sign_ins
from greenhouse.store.documents import close_documents
from greenhouse.store.schema import photos
from greenhouse.times import utc_now
from tests.support.frames import write_frame
from tests.support.keys import secret_line, service_account
from tests.support.stored import files_of, forge, tables_of


def texts(home):
    found = {each.name: each.read() for each in list_documents(home)}
    close_documents()
    return found


def own_greenhouse(home):
    with closing(open_store(home)) as store:
        add_entry(store, "fed", utc_now(), note="Mine")
    update_settings(home, crop="rice")
    document(home, "mappings/mine.toml").write("")
    return tables_of(home), texts(home)


def test_an_installation_moves_to_postgresql_and_back(
    leafwatch, backed_up, home, postgres_url, monkeypatch, tmp_path
):
    shutil.copytree(backed_up / "home", home)
    (tmp_path / "log.csv").write_text("time,co2\n2026-05-02 10:00,410\n")
    leafwatch("import", tmp_path / "log.csv")
    leafwatch("imports", "undo", 2)
    with closing(open_store(home)) as store:
        add_person(store, "Ana", "admin", "a long password")
    original = tables_of(home), texts(home)
    leafwatch("backup", tmp_path / "there")

    monkeypatch.setenv(DATABASE_VARIABLE, postgres_url)
    assert "sign in again" in leafwatch("restore", tmp_path / "there").stdout
    assert (tables_of(home), texts(home)) == original
    leafwatch("backup", tmp_path / "back")
    leafwatch("import", tmp_path / "log.csv")
    leafwatch("review", "decide", 2, "healthy")
    assert [row.id for row in tables_of(home)["imports"]] == [1, 3]

    monkeypatch.setenv(DATABASE_VARIABLE, "")
    monkeypatch.setenv("LEAFWATCH_HOME", str(other := tmp_path / "other"))
    leafwatch("restore", tmp_path / "back")
    assert (tables_of(other), texts(other)) == original
    leafwatch("import", tmp_path / "log.csv")
    assert [row.id for row in tables_of(other)["imports"]] == [1, 3]


def test_recording_goes_on_after_a_move_without_doubling(leafwatch, rig, postgres_url, monkeypatch, tmp_path):
    start = utc_now() - timedelta(minutes=10)
    rig.fill(start, [None])
    leafwatch("connect", rig.database.url)
    leafwatch("sync")
    for step, url in enumerate([postgres_url, ""], 1):
        leafwatch("backup", tmp_path / "moving")
        monkeypatch.setenv(DATABASE_VARIABLE, url)
        monkeypatch.setenv("LEAFWATCH_HOME", str(tmp_path / f"home-{step}"))
        leafwatch("restore", tmp_path / "moving")
        assert leafwatch("sync").stdout == "Nothing new.\n"
        rig.fill(start + timedelta(minutes=3 * step), [None])
        assert leafwatch("sync").stdout == "Added 13 readings, 1 frame.\n"
    assert len(leafwatch("export", "readings", "--format", "json").records()) == 39


@pytest.mark.both_databases
def test_a_backup_is_of_one_moment_and_holds_up_no_writer(leafwatch, store, tmp_path, monkeypatch):
    write_frame(store, utc_now())
    into, minutes = copying._into, count(1)

    def record_before_each_table(table):
        write_frame(store, utc_now() + timedelta(minutes=next(minutes)))
        return into(table)

    monkeypatch.setattr(copying, "_into", record_before_each_table)
    leafwatch("backup", tmp_path / "b")
    rows = verify(tmp_path / "b").rows
    assert (rows["pictures"], rows["diagnoses"]) == (1, 1)
    assert len(tables_of(store.home)["pictures"]) > 20


@pytest.mark.both_databases
def test_a_backup_holds_no_secret(leafwatch, store, home, tmp_path):
    key = json.dumps(service_account())
    document(home, "keys/rig.json").write(key)
    document(home, "notifications.toml").write('growers = ["json://127.0.0.1/PLANTED-address"]')
    document(home, "settings.toml").write(
        'crop = "rice" # was tgram://PLANTED-comment\n'
        '[notifications]\npublic_url = "http://me:PLANTED-password@127.0.0.1"\n'
        f"[firebase]\nurl = 'http://127.0.0.1:1?ns=a&auth=PLANTED-auth'\ncredentials = '{key}'\n"
    )
    add_person(store, "Ana", "admin", "a long password")
    write_frame(store, utc_now(), file="a.jpg?alt=media&token=PLANTED-token", rig_label="?Signature=PLANTED")
    with store.write() as connection:
        connection.execute(sign_ins.insert().values(token_hash="PLANTED-sign-in", account="ana", expires=1))
        connection.execute(photos.insert().values(hash="gone", jpeg=b"PLANTED-remains" * 1000))
        connection.execute(photos.delete())

    leafwatch("backup", tmp_path / "b")
    content = (tmp_path / "b").read_bytes()
    assert [each for each in (b"PLANTED", b"s3cret", secret_line().encode()) if each in content] == []
    assert all(each in content for each in (b"$argon2", b"rice", b"a.jpg?alt=media"))
    assert os.name == "nt" or (tmp_path / "b").stat().st_mode & 0o077 == 0


@given(st.lists(st.sampled_from(["?", "&", "token=", "alt=media", "a.jpg", '"', " "])).map("".join))
def test_clearing_tokens_twice_is_clearing_them_once(text):
    assert without_tokens(without_tokens(text)) == without_tokens(text)


def test_settings_that_cannot_be_understood_are_left_out_and_named(leafwatch, store, home, tmp_path):
    (home / "settings.toml").write_text('password = "PLANTED"')
    assert "without settings.toml" in leafwatch("backup", tmp_path / "b", status=1).stderr
    assert b"PLANTED" not in (tmp_path / "b").read_bytes()
    store.close()
    (home / "settings.toml").write_text('crop = "rice"')
    leafwatch("restore", tmp_path / "b", "--replace")
    assert load_settings(home).crop == "rice"


def test_every_table_is_in_a_backup_unless_it_is_listed(backed_up, store):
    with store.read() as connection:
        tables = set(sa.inspect(connection).get_table_names())
    assert set(verify(backed_up / "whole.backup").rows) == tables - set(copying.LEFT_OUT)
    assert set(copying.LEFT_OUT) <= tables


def test_a_backup_replaces_only_a_backup_and_only_with_a_whole_one(
    leafwatch, home, backup, free_space, tmp_path
):
    whole = backup.read_bytes()
    assert "nothing to back up" in leafwatch("backup", backup, status=1).stderr
    open_store(home).close()
    (tmp_path / "notes").write_text("mine")
    for path in (tmp_path / "notes", home / STORE_FILE):
        assert "is not a backup" in leafwatch("backup", path, status=1).stderr
    assert "no folder" in leafwatch("backup", tmp_path / "unplugged" / "b", status=1).stderr
    free_space(1_000_000)
    assert "1.0 MB free" in leafwatch("backup", backup, status=1).stderr
    assert (backup.read_bytes(), (tmp_path / "notes").read_text()) == (whole, "mine")
    free_space(10**9)
    assert "0 readings" in leafwatch("backup", backup).stdout


def manifest_with(place, value):
    return f"UPDATE leafwatch_backup SET manifest = json_set(manifest, '{place}', '{value}')"


ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i AS key FROM n"
SPOILED = {
    "empty": (lambda content: b"", "not a Leafwatch backup"),
    "foreign": (lambda content: b"PK\3\4" * 500, "not a Leafwatch backup"),
    "cut": (lambda content: content[:-5000], "end is missing"),
    "flipped": (lambda content: content[:9000] + bytes([content[9000] ^ 1]) + content[9001:], "checksum"),
    "newer": (manifest_with("$.revision", "9999"), "newer Leafwatch"),
    "climbing": (manifest_with('$.documents."mappings/../../x.toml"', ""), "list of contents"),
    "addresses": (manifest_with('$.documents."notifications.toml"', ""), "list of contents"),
    "short of rows": ("DELETE FROM diary", "rows are missing"),
    "orphan": ("UPDATE pictures SET photo = 'none'", "rows are missing"),
    "endless": (f"DROP TABLE announcements; CREATE VIEW announcements AS {ENDLESS}", "no plain table"),
    "computed": ("ALTER TABLE diary ADD big AS (zeroblob(1e9))", "no plain table"),
    "swelling": (
        f"ALTER TABLE readings DROP value; ALTER TABLE readings ADD value DEFAULT '{'x' * 100_000}'",
        "damaged",
    ),
}


@pytest.mark.parametrize(("spoil", "reason"), SPOILED.values(), ids=SPOILED)
def test_a_spoiled_backup_is_refused_and_nothing_is_touched(
    leafwatch, backed_up, home, backup, spoil, reason
):
    shutil.copytree(backed_up / "home", home)
    if isinstance(spoil, str):
        forge(backup, spoil)
    else:
        backup.write_bytes(spoil(backup.read_bytes()))
    before = files_of(home.parent)
    assert reason in leafwatch("restore", backup, "--replace", status=1).stderr
    assert files_of(home.parent) == before


def test_a_disk_that_fills_during_a_restore_is_not_blamed_on_the_backup(
    leafwatch, home, backup, free_space, monkeypatch
):
    def fill_up(_copy, _uri):
        free_space(0)
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(copying.Copy, "fill_from_sqlite", fill_up)
    assert "a disk failed or is full" in leafwatch("restore", backup, status=1).stderr
    assert files_of(home) == {}


def test_a_trigger_in_a_backup_is_not_restored(leafwatch, home, backup):
    forge(backup, "CREATE TRIGGER planted AFTER INSERT ON diary BEGIN DELETE FROM readings; END")
    leafwatch("restore", backup)
    assert b"planted" not in (home / STORE_FILE).read_bytes()


@pytest.mark.both_databases
def test_data_is_replaced_only_when_asked_and_then_kept(
    leafwatch, backed_up, home, backup, backend, tmp_path
):
    document(home, "notifications.toml").write("growers = []")
    mine = own_greenhouse(home)
    assert "--replace" in leafwatch("restore", backup, status=1).stderr
    with closing(open_store(home)):
        assert "in use" in leafwatch("restore", backup, "--replace", status=1).stderr
    assert (tables_of(home), texts(home)) == mine

    said = leafwatch("restore", backup, "--replace").stdout
    addresses = {"notifications.toml": "growers = []"}
    assert (tables_of(home), texts(home)) == (
        tables_of(backed_up / "home"),
        texts(backed_up / "home") | addresses,
    )
    (kept,) = (home / "copies").iterdir()
    assert str(kept) in said
    if backend == "postgres":
        leafwatch("restore", kept, "--replace")
        kept = home
    assert (tables_of(kept), texts(kept) | addresses) == mine


def test_a_damaged_store_can_be_replaced(leafwatch, home, backup):
    home.mkdir()
    (home / STORE_FILE).write_bytes(b"ruined" * 1000)
    leafwatch("restore", backup, status=1)
    assert "264 readings" in leafwatch("restore", backup, "--replace").stdout
    assert list(files_of(home / "copies").values()) == [b"ruined" * 1000]


def test_a_restore_says_what_must_be_set_again(leafwatch, store, home, tmp_path):
    firebase = {"url": "http://127.0.0.1:1?ns=a", "credentials": str(tmp_path / "gone.json")}
    update_settings(home, firebase=firebase, storage={"backup_folder": str(tmp_path / "gone")})
    leafwatch("backup", tmp_path / "b")
    store.close()
    said = leafwatch("restore", tmp_path / "b", "--replace").stdout
    assert all(each in said for each in ("--credentials", "notification", "daily backups", "no accounts"))


@pytest.mark.postgres
def test_a_restore_that_postgresql_refuses_halfway_changes_nothing(leafwatch, home, backup):
    mine = own_greenhouse(home)
    forge(backup, "UPDATE readings SET value = 'warm'")
    assert "Nothing was restored" in leafwatch("restore", backup, "--replace", status=1).stderr
    assert (tables_of(home), texts(home)) == mine


# Every rename is a point at which the power may fail, so the data folder is copied as it is before each.
STOPPING = """
import shutil, sys
from itertools import count
from dashboard.cli import main
home, stops, numbers = sys.argv.pop(1), sys.argv.pop(1), count()
def copy(event, _):
    if event == "os.rename":
        shutil.copytree(home, f"{stops}/{next(numbers):02}")
sys.addaudithook(copy)
main()
"""


def test_a_restore_that_stops_at_any_point_leaves_the_old_or_the_new(backed_up, home, backup, tmp_path):
    own_greenhouse(home)
    # As after a power cut, the latest rows are only in the log.
    with closing(sqlite3.connect(home / STORE_FILE)) as database:
        database.executescript("UPDATE diary SET note = 'In the log'")
        crashed = shutil.copytree(home, tmp_path / "crashed")
    old, new = (tables_of(home), texts(home)), (tables_of(backed_up / "home"), texts(backed_up / "home"))
    command = [sys.executable, "-c", STOPPING, crashed, tmp_path / "stops", "restore", backup, "--replace"]
    environment = os.environ | {"LEAFWATCH_HOME": str(crashed)}
    subprocess.run(command, env=environment, cwd=Path(__file__).parents[2], check=True, capture_output=True)

    restored = []
    for stopped in sorted((tmp_path / "stops").iterdir()):
        documents = texts(stopped)
        restored.append((tables_of(stopped), documents) == new)
        (holder,) = (stopped / "copies").iterdir() if restored[-1] else [stopped]
        assert (tables_of(holder), texts(holder)) == old
        assert not list(stopped.glob(".restor*"))
    assert (restored, set(restored)) == (sorted(restored), {False, True})
