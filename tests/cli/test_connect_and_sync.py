import json
import subprocess
import sys
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from greenhouse.config.settings import load_settings
from greenhouse.connections.survey import STOCK_CLOCK
from greenhouse.readings.source_health import report
from greenhouse.times import HOUR, to_seconds, utc_now
from tests.support.database import FakeDatabase
from tests.support.keys import private_key, secret_line, service_account
from tests.support.rig import UID, stamp
from tests.support.storage import refusing_storage


def test_from_connecting_to_a_diagnosed_frame(leafwatch, rig, database, storage, corpus, tmp_path, home):
    rig.fill(utc_now(), corpus.jpegs(2, setting="field"))
    key = tmp_path / "key.json"
    key.write_text(json.dumps(service_account()))

    found = leafwatch(
        "connect", database.url, "--credentials", key, "--bucket", f"gs://{storage.name}"
    ).stdout
    assert all(text in found for text in (UID, "Nitrogen", "Camera: last frame", "frame was fetched"))
    assert leafwatch("sync").stdout == "Added 13 readings, 2 frames, 3 photos.\n"
    assert leafwatch("sync").stdout == "Nothing new.\n"

    (status,) = leafwatch("status", "--format", "json").records()
    assert (status["device"], status["state"], status["alerts"]) == (UID, "ok", [])
    assert "24.4 °C" in leafwatch("status").stdout
    for frame in leafwatch("export", "frames", "--format", "json").records():
        assert (len(frame["top"]), frame["rig_label"], frame["decision"]) == (3, "Early_blight", None)
        assert 0 < frame["confidence"] <= 1
    assert not any(secret_line().encode() in path.read_bytes() for path in home.rglob("*.*"))


def test_connecting_again_changes_one_option_and_keeps_the_rest(leafwatch, rig, database, storage, home):
    rig.fill(utc_now(), [None])
    assert (
        f"name the bucket {storage.name}"
        in leafwatch("connect", database.url, "--timezone", "Asia/Bangkok").stdout
    )
    leafwatch("connect", "--bucket", storage.name)
    settings = load_settings(home)
    assert (settings.firebase.url, settings.firebase.bucket, settings.timezone) == (
        database.url,
        storage.name,
        "Asia/Bangkok",
    )


@pytest.mark.parametrize("zone", ["Europe/Berlin", "Australia/Sydney"])
@pytest.mark.parametrize("second", [False, True], ids=["first", "further"])
def test_the_stock_firmwares_clock_is_known_in_any_greenhouse(leafwatch, rig, database, zone, second):
    rig.report(utc_now())
    with FakeDatabase() as other:
        if second:
            leafwatch("connect", other.url)
        found = leafwatch("connect", database.url, "--timezone", zone).stdout
        result = leafwatch("sync")
    assert all(text in found for text in ("minute ago", f"Time zone: {zone}\n", STOCK_CLOCK))
    assert (result.stdout, result.stderr) == ("Added 13 readings.\n", "")


def test_a_clock_that_was_named_or_that_fits_is_left_alone(leafwatch, rig, database, home):
    berlin = ZoneInfo("Europe/Berlin")
    rig.report(utc_now(), timestamp=stamp(utc_now(), berlin))
    leafwatch("connect", database.url, "--timezone", berlin.key)
    assert load_settings(home).rig_zone == berlin
    rig.report(utc_now())
    assert "--rig-timezone" in leafwatch("connect", "--rig-timezone", "Europe/London").stdout
    leafwatch("connect")
    assert load_settings(home).rig_timezone == "Europe/London"


def test_status_does_not_call_stale_readings_well(leafwatch, rig, database):
    rig.report(utc_now() - timedelta(minutes=11))
    leafwatch("connect", database.url)
    leafwatch("sync")
    assert f"({UID}): late," in leafwatch("status").stdout


def test_a_mistyped_setting_or_mapping_is_named(leafwatch, tmp_path):
    (tmp_path / "new.toml").write_text('timezon = "Europe/Berlin"')
    assert "none of that name" in leafwatch("settings", "load", tmp_path / "new.toml", status=1).stderr
    assert "settings list" in leafwatch("settings", "edit", "mappings/nrth.toml", status=1).stderr


def test_status_says_when_nothing_is_recording(leafwatch, rig, database, store):
    rig.report(utc_now())
    leafwatch("connect", database.url)
    leafwatch("sync")
    assert not leafwatch("status").stderr
    report(store, database.url, last_attempt=to_seconds(utc_now()) - 5 * HOUR)
    assert "Nothing has read Firebase for 5 hours" in leafwatch("status").stderr


def test_an_empty_database_is_no_data_yet(leafwatch, database):
    assert "No data yet" in leafwatch("connect", database.url).stdout
    leafwatch("sync")
    assert "No data yet" in leafwatch("status").stdout
    assert leafwatch("status", "--format", "json").records() == []


def test_a_refused_connection_is_explained_and_not_saved(leafwatch, database, home):
    database.fault = 401
    assert "--credentials" in leafwatch("connect", database.url, status=1).stderr
    assert load_settings(home).firebase is None


def test_a_broken_or_pasted_key_is_not_printed(leafwatch, database, tmp_path):
    text = json.dumps(service_account(private_key=private_key()[:400]))
    (tmp_path / "key.json").write_text(text)
    for given in (tmp_path / "key.json", text):
        output = leafwatch("connect", database.url, "--credentials", given, status=1).output
        assert "credentials" in output
        assert secret_line() not in output


@pytest.mark.parametrize(
    "arguments", [[], ["demo.firebaseio.com"], ["http://127.0.0.1:1?ns=demo", "--timezone", "Berlin"]]
)
def test_a_wrong_call_exits_with_2(leafwatch, arguments):
    leafwatch("connect", *arguments, status=2)


@pytest.mark.parametrize("command", ["sync", "record"])
def test_recording_needs_a_connection(leafwatch, command):
    assert "leafwatch connect" in leafwatch(command, status=1).stderr


def test_a_failed_sync_exits_with_1_and_status_gives_the_cause(leafwatch, rig, database):
    rig.report(utc_now())
    leafwatch("connect", database.url)
    leafwatch("sync")
    database.fault = "drop"
    assert "not answering" in leafwatch("sync", status=1).stderr
    result = leafwatch("status")
    assert "24.4 °C" in result.stdout
    assert "not answering" in result.stderr


def test_storage_on_the_free_plan_does_not_fail_a_sync(leafwatch, rig, database, storage, monkeypatch):
    rig.fill(utc_now(), [None])
    with refusing_storage(402) as url:
        monkeypatch.setenv("STORAGE_EMULATOR_HOST", url)
        assert "free plan" in leafwatch("connect", database.url, "--bucket", storage.name).stdout
        result = leafwatch("sync")
    assert result.stdout == "Added 13 readings, 1 frame.\n"
    assert "free plan" in result.stderr


def test_commands_that_read_the_store_load_nothing_heavy():
    script = (
        "import sys, dashboard.cli.status, dashboard.cli.export, dashboard.cli.import_files;"
        "print(*{'streamlit', 'pandas', 'firebase_admin', 'onnxruntime', 'alembic'} & set(sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
    )
