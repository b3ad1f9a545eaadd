"""What is particular to a greenhouse kept on PostgreSQL."""

import json
import random
import subprocess
import sys
import traceback
from contextlib import closing

import pytest
import sqlalchemy as sa

from greenhouse.config.settings import Firebase, Settings, load_settings, update_settings
from greenhouse.connections.opening import saved_key
from greenhouse.connections.saving import disconnect, save_connection
from greenhouse.connections.survey import survey
from greenhouse.errors import LeafwatchError
from greenhouse.folder.documents import list_documents
from greenhouse.folder.home import DATABASE_VARIABLE, STORE_FILE
from greenhouse.intake.batches import store_records
from greenhouse.intake.samples import Tally
from greenhouse.notifying.recipients import add_recipient, load_recipients
from greenhouse.store import open_store, schema
from greenhouse.store.database import backend_for
from greenhouse.store.statements import insert_new
from greenhouse.store.upgrading import known_revisions, migrate, revision_of
from greenhouse.times import to_seconds, utc_now
from tests.support.greenhouse import Greenhouse
from tests.support.keys import service_account
from tests.support.postgres import PASSWORD


@pytest.mark.postgres
def test_a_machine_that_has_lost_its_disk_has_lost_nothing(
    store, home, rig, leafwatch, monkeypatch, tmp_path
):
    rig.report(utc_now())
    key, now = json.dumps(service_account()), to_seconds(utc_now())
    found = survey(home, Firebase(url=rig.database.url), Settings(), now, key)
    save_connection(store, home, found, now, timezone="Asia/Bangkok", key=key)
    add_recipient(home, "agronomists", "json://127.0.0.1/token")
    assert list(home.iterdir()) == []

    other = tmp_path / "another machine"
    monkeypatch.setenv("LEAFWATCH_HOME", str(other))
    assert leafwatch("sync").stdout == "Added 13 readings.\n"
    settings = load_settings(other)
    assert (settings.timezone, saved_key(settings.firebase)) == ("Asia/Bangkok", key)
    assert load_recipients(other).agronomists == ("json://127.0.0.1/token",)
    disconnect(store, other, rig.database.url)
    kinds = [each.name.partition("/")[0] for each in list_documents(other)]
    assert kinds == ["mappings", "notifications.toml", "settings.toml"]


@pytest.mark.postgres
def test_any_other_folder_stays_on_sqlite(store, tmp_path):
    with closing(open_store(tmp_path / "demo")) as demo:
        Greenhouse(demo).record([{}])
    assert (tmp_path / "demo" / STORE_FILE).exists()
    with store.read() as connection:
        assert connection.execute(schema.samples.select()).all() == []


@pytest.mark.parametrize("scheme", ["postgres", "postgresql+psycopg"])
def test_each_spelling_of_the_url_works(home, postgres_url, monkeypatch, scheme):
    monkeypatch.setenv(DATABASE_VARIABLE, postgres_url.replace("postgresql", scheme))
    with closing(open_store(home)) as store:
        assert store.engine.dialect.name == "postgresql"


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        (PASSWORD, f"{PASSWORD}-not", "password authentication failed"),
        ("/test_", "/absent_", "does not exist"),
        ("@", f"@{PASSWORD}@", "%40"),
        ("@127.0.0.1:", "/", "not a PostgreSQL address"),
        ("postgresql://", "mysql://", "not a PostgreSQL address"),
        ("postgresql://", "", "not a PostgreSQL address"),
        ("/test_", "/test?colour=", "invalid connection option"),
        ("/test_", "/test?connect_timeout=soon", "connect_timeout"),
        ("/test_", "/test?port=any", "not a PostgreSQL address"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(
    home, postgres_url, monkeypatch, leafwatch, right, wrong, said
):
    monkeypatch.setenv(DATABASE_VARIABLE, postgres_url.replace(right, wrong))
    with pytest.raises(LeafwatchError, match=said) as refusal:
        open_store(home)
    assert PASSWORD not in "".join(traceback.format_exception(refusal.value))
    assert len(leafwatch("status", status=1).stderr.splitlines()) == 1


def test_a_user_who_may_not_make_tables_is_told(home, cluster, monkeypatch):
    cluster.execute(f"CREATE USER guest PASSWORD '{PASSWORD}'")
    with cluster.database("template0") as url:
        monkeypatch.setenv(DATABASE_VARIABLE, url.replace("leafwatch:", "guest:"))
        with pytest.raises(LeafwatchError, match="permission denied"):
            open_store(home)


def test_a_database_that_cannot_hold_every_name_is_refused(home, cluster, monkeypatch):
    with cluster.database("template0", "ENCODING LATIN1 LOCALE_PROVIDER libc") as url:
        monkeypatch.setenv(DATABASE_VARIABLE, url)
        with pytest.raises(LeafwatchError, match="is in LATIN1"):
            open_store(home)


@pytest.mark.parametrize("kept", ["readings", "settings", "nothing"])
def test_a_greenhouse_that_was_left_behind_is_not_shown_as_empty(
    store, home, postgres_url, monkeypatch, leafwatch, kept
):
    if kept == "readings":
        Greenhouse(store).record([{}])
    if kept == "settings":
        update_settings(home, crop="rice")
    monkeypatch.setenv(DATABASE_VARIABLE, postgres_url)
    for command in (["status"], ["settings", "show"]):
        result = leafwatch(*command, status=0 if kept == "nothing" else 1)
        assert ("leafwatch restore" in result.stderr) == (kept != "nothing")


@pytest.mark.postgres
def test_the_store_outlives_a_restart_of_its_server(store, home, cluster):
    house = Greenhouse(store)
    house.record([{}])
    update_settings(home, crop="rice")
    claim = store.claim("work")
    cluster.stop()
    try:
        with pytest.raises(LeafwatchError, match="server is running"):
            house.values("temperature")
    finally:
        cluster.start()
    house.record([{}])
    assert (len(house.values("temperature")), load_settings(home).crop) == (2, "rice")
    assert not claim.held
    claim.release()


@pytest.mark.postgres
def test_text_that_postgresql_refuses_is_stored_with_a_mark(store):
    with store.write() as connection:
        connection.execute(schema.sources.insert().values(name="a\0b", problem="c\ud800"))
        insert_new(connection, schema.cursors, [("a\0b", "\udfff", None)])
        assert connection.scalar(sa.select(schema.sources.c.problem).filter_by(name="a\0b")) == "c\ufffd"
        assert connection.execute(schema.cursors.select()).all() == [("a\ufffdb", "\ufffd", None)]


@pytest.mark.postgres
def test_a_key_too_long_for_an_index_holds_up_no_other_record(store):
    long = "".join(map(chr, random.Random(0).sample(range(0x4E00, 0x9FFF), 2000)))
    rows, tally = [("source", path, None) for path in ("a", long, "b")], Tally()
    store_records(store, "log", rows, lambda db, some, _: insert_new(db, schema.cursors, some), tally)
    with store.read() as connection:
        assert (set(connection.scalars(sa.select(schema.cursors.c.path))), tally.set_aside) == ({"a", "b"}, 1)


OPEN_WHEN_TOLD = """
import sys, alembic.command, greenhouse.store.database as database
from greenhouse.folder.home import home_folder
migrate = database.migrate
database.migrate = lambda connection: (print("migrated"), migrate(connection))
print("ready", flush=True)
sys.stdin.read()
database.open_store(home_folder()).close()
"""


@pytest.mark.both_databases
def test_processes_that_open_an_old_store_at_once_migrate_it_once(home, backend, request, monkeypatch):
    if backend == "postgres":
        empty = request.getfixturevalue("cluster").database("template0")
        monkeypatch.setenv(DATABASE_VARIABLE, empty.__enter__())
        request.addfinalizer(lambda: empty.__exit__(None, None, None))
    home.mkdir()
    engine = backend_for(home).engine
    with engine.begin() as connection:
        migrate(connection, "0005")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    openers = [subprocess.Popen([sys.executable, "-c", OPEN_WHEN_TOLD], **pipes) for _ in range(2)]
    assert [each.stdout.readline() for each in openers] == ["ready\n"] * 2
    for each in openers:
        each.stdin.close()
    assert sorted((each.stdout.read(), each.wait()) for each in openers) == [("", 0), ("migrated\n", 0)]
    with engine.connect() as connection:
        assert revision_of(connection) == known_revisions()[-1]
    engine.dispose()
    assert len(list(home.glob("copies/*.backup"))) == 1
