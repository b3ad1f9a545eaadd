"""The system refuses every write to a file, as it does on a full disk."""

import resource
import subprocess
import sys
from contextlib import contextmanager, suppress
from datetime import timedelta
from unittest.mock import patch

import pytest
import sqlalchemy as sa

from greenhouse.config.settings import Firebase, load_settings, update_settings
from greenhouse.errors import LeafwatchError
from greenhouse.judging.uploads import save_upload
from greenhouse.photos.pictures import list_pictures
from greenhouse.polling.self_check import own_troubles
from greenhouse.review.queue import waiting_cases
from tests.dashboard.reading import tile, words
from tests.support.cases import doubtful_uploads
from tests.support.contents import contents
from tests.support.rig import CAMERA_LISTS

STOPPED = "Recording has stopped"


@contextmanager
def full_disk(room=2000):
    """Less room than one page of the store takes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        # Python would cache a module that it imports meanwhile, cut short, and fail on it ever after.
        with patch("sys.dont_write_bytecode", True), patch.dict("os.environ", PYTHONDONTWRITEBYTECODE="1"):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def poll(house):
    with suppress(LeafwatchError):
        while house.recorder.step():
            pass


def test_a_running_recorder_says_so_and_loses_no_reading(live, rig, on_screen, show, leafwatch):
    live.wait(minutes=-40)
    rig.report(live.now, temperature=20)
    poll(live)
    with full_disk():
        for temperature in (21, 22, 23):
            live.wait(minutes=3)
            rig.report(live.now, temperature=temperature)
            rig.photograph(live.now)
            poll(live)
        assert STOPPED in own_troubles(live.store, live.now)[0]
        on_screen(STOPPED)
        on_screen("free space")
        assert "20" in tile(show("overview"), "Temperature").value
        assert not show("climate").error
        assert leafwatch("status", "--format", "json").records()[0]["state"] == "no_data"

    live.wait(minutes=3)
    rig.report(live.now, temperature=24)
    poll(live)
    assert live.values("temperature") == [20, 21, 22, 23, 24]
    assert len(list_pictures(live.store, "frame")) == 3
    assert STOPPED not in words(show("overview")) + leafwatch("status").output


def test_a_store_with_room_for_a_cursor_but_not_for_its_records_skips_none(live, rig):
    poll(live)
    for index in range(300):
        rig.photograph(live.now - timedelta(minutes=30 * index), lists=CAMERA_LISTS[:1])

    def no_more_pages(connection, _):
        connection.execute("PRAGMA max_page_count = 1")

    live.store.engine.dispose()
    sa.event.listen(live.store.engine, "connect", no_more_pages)
    live.wait(minutes=3)
    poll(live)
    assert "disk is full" in own_troubles(live.store, live.now)[0]

    sa.event.remove(live.store.engine, "connect", no_more_pages)
    live.store.engine.dispose()
    live.wait(minutes=3)
    poll(live)
    assert (len(list_pictures(live.store, "frame")), own_troubles(live.store, live.now)) == (300, [])


@pytest.mark.parametrize("work", ["sync", "import", "upload", "decide"])
def test_a_command_fails_in_one_sentence_and_works_once_there_is_room(
    work, live, home, rig, corpus, tmp_path, leafwatch
):
    doubtful_uploads(live.store, corpus, 1)
    rig.report(live.now)
    update_settings(home, firebase=Firebase(url=rig.database.url))
    (tmp_path / "log.csv").write_text("time,temperature\n2026-06-01 10:00,21\n2026-06-01 11:00,22\n")
    command = {
        "sync": ["sync"],
        "import": ["import", tmp_path / "log.csv"],
        "upload": ["diagnose", corpus.paths()[0], "--save"],
        "decide": ["review", "decide", waiting_cases(live.store)[0].id, "healthy", "--by", "Ana"],
    }[work]
    before = contents(home)
    with full_disk():
        refusal = leafwatch(*command, status=1)
    assert "free space" in refusal.stderr.splitlines()[-1]
    assert contents(home) == before
    leafwatch(*command)
    assert contents(home) != before


def test_an_upload_is_refused_and_not_half_kept(store, corpus):
    with full_disk(), pytest.raises(LeafwatchError, match="free space"):
        save_upload(store, corpus.paths()[0], "leaf.jpg", "tomato")
    assert not list_pictures(store)


def test_settings_that_cannot_be_saved_stay_as_they_were(home):
    update_settings(home, timezone="Europe/Berlin")
    files = set(home.rglob("*"))
    with full_disk(room=5), pytest.raises(LeafwatchError, match="free space"):
        update_settings(home, timezone="Asia/Bangkok")
    assert (load_settings(home).timezone, set(home.rglob("*"))) == ("Europe/Berlin", files)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_an_export_that_is_cut_short_does_not_pass_for_whole(live, rig, tmp_path, monkeypatch, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    rig.report(live.now)
    poll(live)
    command = [sys.executable, "-c", "from dashboard.cli import main; main()", "export", "readings"]
    with (tmp_path / "out.csv").open("w") as file, full_disk(room=100):
        done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    assert "store" not in done.stderr
    assert "free space" in done.stderr


def test_half_a_folder_of_decided_photos_is_not_left_in_the_way(store, corpus, tmp_path, leafwatch):
    doubtful_uploads(store, corpus, 1)
    leafwatch("review", "decide", waiting_cases(store)[0].id, "healthy", "--by", "Ana")
    with full_disk(room=100):
        assert "free space" in leafwatch("export", "decided", tmp_path / "out", status=1).stderr
    assert "Wrote 1 photo" in leafwatch("export", "decided", tmp_path / "out").stderr
