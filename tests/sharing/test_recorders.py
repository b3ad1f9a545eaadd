"""Several recorders on one store: one works, the rest stand by, and the health check tells how it goes."""

import json
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from datetime import timedelta

import psutil
import pytest

from data_sources.source import SourceError
from greenhouse.config.settings import load_settings, update_settings
from greenhouse.connections.opening import source_name
from greenhouse.errors import LeafwatchError
from greenhouse.folder.documents import SETTINGS_FILE, document
from greenhouse.notifying.recipients import add_recipient, set_heartbeat
from greenhouse.readings.source_health import problems_of, report, source_health
from greenhouse.service.crew import record_until
from greenhouse.service.duties import ALERTS, STUCK_SECONDS, Duty
from greenhouse.service.follower import Follower
from greenhouse.service.vitals import State, recorder_state
from greenhouse.store.schema import duties, samples
from greenhouse.times import DAY, utc_now
from tests.browser.driving import wait_until
from tests.support.inboxes import Webhook
from tests.support.keys import service_account

both_databases = pytest.mark.both_databases
# It polls only at its start and when asked, so that polls can be counted.
RECORD = """
from greenhouse.polling import recorder
from greenhouse.notifying import notifier
from greenhouse.store import postgres
from dashboard.cli import main
recorder.READINGS_SECONDS = 3600
notifier.CHECK_EVERY /= 30
postgres.CLAIM_SILENCE_SECONDS = postgres.WRITE_SILENCE_SECONDS = {}
main()
"""


@pytest.fixture
def name(rig, home):
    """Of a connected database, whose rig has reported once."""
    rig.report(utc_now() - timedelta(minutes=4))
    return source_name(update_settings(home, firebase={"url": rig.database.url}).firebase)


@pytest.fixture
def follower(store, home, name):
    """Makes what each process has one of, for the test to step."""
    with ExitStack() as cleanup:

        def make(secrets=None, **connection):
            settings = load_settings(home)
            firebase = settings.firebase.model_copy(update=connection)
            return cleanup.enter_context(closing(Follower(store, home, firebase, settings, secrets)))

        yield make


@pytest.fixture
def recorder(name, tmp_path_factory):
    """Starts `leafwatch record` in a process of its own."""
    with ExitStack() as cleanup:

        def start(silence=60):
            command = [sys.executable, "-c", RECORD.format(silence), "record"]
            log = tmp_path_factory.mktemp("recorder") / "log"
            with log.open("w") as file:
                process = cleanup.enter_context(subprocess.Popen(command, stderr=file))
            process.stands_by = lambda: "Another Leafwatch is recording" in log.read_text()
            cleanup.callback(process.kill)
            return process

        yield start


def reports(store):
    with store.read() as connection:
        return len(connection.execute(samples.select()).all())


def polls(database):
    return sum(path == "/SensorsData.json" and query.keys() == {"ns"} for _, path, query in database.requests)


def age(store, seconds):
    """As if that long had passed, or the clock had jumped by it."""
    with store.write() as connection:
        older = {time.name: time - seconds for time in duties.c["taken", "advanced"]}
        connection.execute(duties.update().values(older))


@both_databases
def test_one_process_records_and_another_takes_over_when_it_is_killed(recorder, store, home, rig, leafwatch):
    with Webhook() as hook:
        add_recipient(home, "growers", hook.address)
        rig.report(utc_now() - timedelta(minutes=3), moisture=15)
        first = recorder()
        wait_until(lambda: hook.titles)
        second = recorder()
        wait_until(second.stands_by)
        assert (polls(rig.database), recorder_state(store, home)) == (1, State.WORKING)

        rig.report(utc_now() - timedelta(minutes=2), moisture=15)
        synced = leafwatch("sync")
        assert "running recorder has brought" in synced.stdout
        assert (reports(store), polls(rig.database)) == (2, 2)

        rig.report(utc_now() - timedelta(minutes=1), uid="another", temperature=41)
        first.kill()
        wait_until(lambda: len(hook.titles) > 1)
        assert (reports(store), polls(rig.database)) == (3, 3)
        assert len(set(hook.titles)) == len(hook.titles) == 2

    second.kill()
    second.wait()
    age(store, 20)
    wait_until(lambda: recorder_state(store, home) == State.STOPPED)
    assert leafwatch("sync").stdout == "Nothing new.\n"


@pytest.mark.postgres
def test_a_machine_that_vanishes_loses_its_source_and_stands_by_when_it_returns(
    recorder, follower, store, rig
):
    vanishing = recorder(silence=4)
    wait_until(lambda: store.is_claimed(ALERTS) and Duty(store, ALERTS).progress().since_step < 60)
    heir = follower()
    heir.step()
    assert heir.standing_by
    # Its connections stay open, and say nothing.
    psutil.Process(vanishing.pid).suspend()
    rig.report(utc_now())
    wait_until(lambda: heir.step() or reports(store) == 2)
    psutil.Process(vanishing.pid).resume()
    wait_until(vanishing.stands_by)


@pytest.mark.postgres
def test_a_recorder_keeps_what_it_reads_while_the_server_restarts(follower, store, home, rig, cluster):
    working = follower()
    while working.step():
        pass
    cluster.stop()
    try:
        rig.report(utc_now() - timedelta(minutes=2))
        working._recorder._last_done.clear()
        with pytest.raises(LeafwatchError, match="server is running"):
            working.step()
        assert recorder_state(store, home) == State.STORE_DOWN
    finally:
        cluster.start()
    rig.report(utc_now())
    working._recorder.hurry()
    working.step()
    assert (reports(store), recorder_state(store, home)) == (3, State.WORKING)


@both_databases
@pytest.mark.parametrize("lacking", ["the key file", "access"])
def test_one_without_the_key_leaves_the_source_to_one_that_has_it(
    follower, store, home, rig, tmp_path, lacking
):
    keyless = follower(**{"credentials": tmp_path / "absent.json"} if lacking == "the key file" else {})
    rig.database.fault = 401
    keyless.step()
    assert "credentials" in source_health(store).problem
    assert recorder_state(store, home) == State.STOPPED

    rig.database.fault = None
    follower({"credentials": json.dumps(service_account())}).step()
    keyless.settings = keyless.settings.model_copy(update={"crop": "rice"})
    keyless.step()
    assert (keyless.standing_by, reports(store), source_health(store).problem) == (True, 1, None)


def test_with_nobody_recording_the_heartbeat_stops(store, home, name, tmp_path):
    update_settings(home, firebase={"url": name, "credentials": tmp_path / "absent.json"})
    stop = threading.Event()
    with Webhook() as hook:
        set_heartbeat(home, hook.url)
        thread = threading.Thread(target=record_until, args=[stop, store, home])
        thread.start()
        try:
            wait_until(lambda: Duty(store, ALERTS).progress().since_step < 60)
            # Longer than the courier rests.
            stop.wait(2.5)
        finally:
            stop.set()
            thread.join()
        assert hook.beats == 0


def test_a_database_that_is_removed_during_a_read_leaves_no_problem_behind(store, home, name, monkeypatch):
    reading, removed, stop = threading.Event(), threading.Event(), threading.Event()

    def fail_late(*_):
        reading.set()
        removed.wait()
        raise SourceError("It hung.")

    monkeypatch.setattr("greenhouse.polling.recorder.fetch_node", fail_late)
    monkeypatch.setattr("greenhouse.service.crew.CLOSING_SECONDS", 0)
    report(store, name, last_attempt=1)
    thread = threading.Thread(target=record_until, args=[stop, store, home])
    thread.start()
    try:
        wait_until(reading.is_set)
        update_settings(home, firebase=None)
        wait_until(lambda: source_health(store).last_attempt is None)
        removed.set()
        wait_until(lambda: problems_of(store, name)[0])
        wait_until(lambda: source_health(store).problem is None)
    finally:
        removed.set()
        stop.set()
        thread.join()


def test_one_that_cannot_reach_firebase_gives_another_a_turn(follower, store, home, rig, monkeypatch):
    cut_off, other = follower(), follower()
    rig.database.fault = 500
    cut_off.step()
    other.step()
    assert (other.standing_by, recorder_state(store, home)) == (True, State.SOURCE_DOWN)
    monkeypatch.setattr("greenhouse.service.follower.OFFER_EVERY_SECONDS", 0)
    cut_off.step()
    assert recorder_state(store, home) == State.SOURCE_DOWN
    rig.database.fault = None
    while other.step():
        pass
    assert (reports(store), recorder_state(store, home)) == (1, State.WORKING)


@both_databases
@pytest.mark.parametrize("seconds", [STUCK_SECONDS + 60, 400 * DAY, -400 * DAY])
def test_a_recorder_is_stuck_until_its_next_step_and_a_clock_moves_no_claim(follower, store, home, seconds):
    working, other = follower(), follower()
    working.step()
    age(store, seconds)
    other.step()
    assert (other.standing_by, other.is_moving, recorder_state(store, home)) == (True, False, State.STUCK)
    working.step()
    assert (other.is_moving, recorder_state(store, home)) == (True, State.WORKING)


def test_a_sync_does_not_wait_for_a_stuck_recorder(follower, store, leafwatch):
    follower().step()
    age(store, STUCK_SECONDS)
    assert "does not answer" in leafwatch("sync", status=1).stderr


def test_stuck_alerts_are_not_taken_for_health(follower, store, home):
    working = follower()
    with closing(Duty(store, ALERTS)) as alerts:
        alerts.hold()
        age(store, STUCK_SECONDS + 60)
        working.step()
        assert recorder_state(store, home) == State.STUCK


def test_health_with_nothing_to_record_and_with_broken_settings(store, home):
    assert recorder_state(store, home) == State.IDLE
    document(home, SETTINGS_FILE).write("crop = ")
    assert recorder_state(store, home) == State.SETTINGS_WRONG
    assert [state for state in State if state.ok] == ["idle", "working", "source_down"]
