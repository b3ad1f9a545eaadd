import json
import os
from contextlib import closing
from datetime import timedelta

import pytest
import sqlalchemy as sa

from greenhouse.config.settings import update_settings
from greenhouse.folder.documents import document
from greenhouse.folder.home import DATABASE_VARIABLE, STORE_FILE
from greenhouse.keeping.daily import back_up_daily
from greenhouse.keeping.keeper import Keeper
from greenhouse.photos.heads import adopt_head
from greenhouse.store import open_store
from greenhouse.store.schema import heads
from greenhouse.times import utc_now
from inference.heads import shipped_head
from tests.support.keys import private_key, secret_line, service_account
from tests.support.stored import FIXTURES, files_of, tables_of, unpack


def results(leafwatch, status=0):
    found = leafwatch("doctor", "--format", "json", status=status).records()
    return {each["check"]: each["result"] for each in found}


@pytest.mark.both_databases
def test_a_sound_installation_passes_and_a_refusal_fails(leafwatch, rig, home, tmp_path, backend):
    rig.report(utc_now())
    leafwatch("connect", rig.database.url)
    assert results(leafwatch)["recorder"] == "warning"
    leafwatch("sync")
    update_settings(home, storage={"backup_folder": str(tmp_path)})
    document(home, "notifications.toml").write('growers = ["json://127.0.0.1:1/never-sent"]')
    assert results(leafwatch, 1)["backups"] == "failed"
    with closing(open_store(home)) as store:
        Keeper(store, home).step()
    before, found = tables_of(home), results(leafwatch)
    assert found.pop("disk") == ("ok" if backend == "sqlite" else "skipped")
    assert (set(found.values()), len(found), tables_of(home)) == ({"ok"}, 9, before)

    rig.database.fault = 401
    assert "--credentials" in leafwatch("doctor", status=1).stdout


def test_it_neither_makes_nor_upgrades_nor_protects_anything(leafwatch, home):
    assert results(leafwatch)["store"] == "warning"
    assert not home.exists()
    unpack(FIXTURES[0], home.parent)
    (home / "settings.toml").unlink()
    (addresses := home / "notifications.toml").write_text("growers = []")
    addresses.chmod(0o644)
    before = files_of(home), addresses.stat().st_mode
    found = results(leafwatch)
    assert (found["store"], found["secrets"]) == ("warning", "skipped" if os.name == "nt" else "warning")
    assert (files_of(home), addresses.stat().st_mode) == before


def test_it_goes_on_after_each_failure(leafwatch, home):
    home.mkdir()
    (home / STORE_FILE).write_bytes(b"ruined" * 1000)
    (home / "settings.toml").write_text("\ncrop = ")
    found = results(leafwatch, 1)
    assert [found[name] for name in ("store", "settings", "model", "disk")] == [
        "failed",
        "failed",
        "ok",
        "skipped",
    ]
    assert "settings.toml is not TOML at line 2" in leafwatch("doctor", status=1).stdout


def test_it_finds_a_damaged_head_and_a_damaged_page(leafwatch, store, home):
    with store.write() as connection:
        adopt_head(connection, shipped_head("rice"), "learned", "{}")
        connection.execute(heads.update().values(data=b"ruined", crop="tomato"))
        page = connection.scalar(sa.text("SELECT rootpage FROM sqlite_master WHERE name = 'readings'"))
    assert results(leafwatch, 1)["model"] == "failed"
    store.close()
    with (home / STORE_FILE).open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"ruined")
    assert results(leafwatch, 1)["store"] == "failed"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("settings.toml", "PLANTED = 1\nPLANTED = 2"),
        ("settings.toml", 'PLANTED = "PLANTED"'),
        ("settings.toml", 'timezone = "PLANTED"'),
        ("settings.toml", 'crop = "PLANTED"'),
        ("settings.toml", "[firebase]\nurl = 'PLANTED'"),
        ("settings.toml", "[firebase]\nurl = 'URL&auth=PLANTED'"),
        ("settings.toml", "[firebase]\nurl = 'URL'\ncredentials = 'KEY'"),
        ("settings.toml", "KEY"),
        ("notifications.toml", "growers = [tgram://PLANTED]"),
        ("notifications.toml", 'growers = ["PLANTED"]'),
        ("notifications.toml", 'heartbeat = "PLANTED"'),
        ("mappings/a.toml", '"tgram://PLANTED" = 1'),
    ],
)
def test_it_fails_on_a_misplaced_secret_without_printing_it(leafwatch, store, home, database, name, text):
    key = json.dumps(service_account(private_key=private_key()[:400]))
    document(home, name).write(text.replace("URL", database.url).replace("KEY", key))
    output = leafwatch("doctor", status=1).output
    assert "PLANTED" not in output
    assert secret_line() not in output


@pytest.mark.parametrize(
    "form", ["postgresql://me:PLANTED@HERE/x", "postgresql://me:a@PLANTED@HERE/x", "PLANTED"]
)
def test_it_does_not_print_a_database_password(leafwatch, cluster, monkeypatch, form):
    monkeypatch.setenv(DATABASE_VARIABLE, form.replace("HERE", f"127.0.0.1:{cluster.port}"))
    output = leafwatch("doctor", status=1).output
    assert output.startswith("failed   store")
    assert "PLANTED" not in output


def test_a_backup_dated_years_ahead_is_not_a_recent_one(leafwatch, store, home, tmp_path):
    update_settings(home, storage={"backup_folder": str(tmp_path)})
    back_up_daily(store, tmp_path, 7, utc_now() + timedelta(days=3650))
    assert results(leafwatch, 1)["backups"] == "failed"
