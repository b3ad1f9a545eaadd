import threading
import time
from dataclasses import replace
from datetime import timedelta

import pytest

from data_sources.folder import FolderPhotos
from greenhouse.alerting.checking import check_alerts
from greenhouse.alerting.records import open_alerts
from greenhouse.config.settings import Firebase, Settings, update_settings
from greenhouse.photos.pictures import frame_figures, list_pictures, load_observation
from greenhouse.photos.storing import load_photo
from greenhouse.readings.devices import has_data, list_devices
from greenhouse.readings.source_health import source_health
from greenhouse.service.crew import record_until
from greenhouse.times import utc_now
from inference import Observation, diagnose
from tests.support.greenhouse import START
from tests.support.keys import private_key, secret_line, service_account
from tests.support.rig import CAMERA_LISTS

HALF_HOUR = timedelta(minutes=30)


class Counted:
    def __init__(self, photos):
        self.photos, self.names = photos, []

    def fetch(self, name):
        self.names.append(name)
        return self.photos.fetch(name)


def use_photos(house, photos):
    house.source = replace(house.source, photos=photos)
    house.restart()
    return photos


def run_for(house, minutes):
    for _ in range(minutes):
        house.wait(minutes=1)
        while house.recorder.step():
            pass


def frames(house):
    return list_pictures(house.store, "frame")


def test_each_frame_is_fetched_once_newest_first_and_diagnosed(live, rig, corpus):
    photos = corpus.jpegs(3, setting="field")
    rig.fill(START, photos)
    fetched = use_photos(live, Counted(live.source.photos))
    live.recorder.sync()
    live.restart()
    live.recorder.sync()

    stored = frames(live)
    newest_labelled = stored[0].file.replace(".jpg", "_brown_labeled.jpg")
    assert fetched.names == [
        f"photos/{name}" for name in (newest_labelled, *(frame.file for frame in stored))
    ]
    for frame, photo in zip(stored, reversed(photos), strict=True):
        assert frame.diagnosis == replace(diagnose(photo), file=frame.file)
        assert Observation.from_bytes(load_observation(live.store, frame.id)).model
    assert [(frame.rig_label, frame.rig_brown_percent) for frame in stored] == [
        ("Early_blight", percent) for percent in (4.5, 3.5, 2.5)
    ]
    assert load_photo(live.store, stored[0].labelled_photo).startswith(b"\xff\xd8")
    health = source_health(live.store)
    assert health.next_photo_due["camera"] == stored[0].time + timedelta(minutes=30, seconds=25)
    assert (health.problem, health.warnings) == (None, [])


def test_a_years_backlog_waits_behind_todays_reading_and_is_read_once(live, rig, database):
    use_photos(live, None)
    for index in range(17_520):
        rig.photograph(START - index * HALF_HOUR, lists=CAMERA_LISTS[:1])
    rig.report(START)
    assert live.recorder.step()
    assert live.status().state == "ok"
    assert 0 < len(frame_figures(live.store)) < 17_520

    live.restart()
    live.recorder.sync()
    assert len(frame_figures(live.store)) == 17_520
    # Each page once, and one look at the newest.
    assert sum("brown" in path for _, path, _ in database.requests) == 18 + 1

    rig.photograph(START + timedelta(minutes=1))
    for _ in range(60):
        database.reset_counts()
        run_for(live, 1)
        assert 0 < database.bytes_sent < 5000
        assert {method for method, _, _ in database.requests} == {"GET"}
    assert len(frame_figures(live.store)) == 17_521


def test_partial_cycles_join_on_their_stamp_whenever_the_rest_comes(live, rig):
    rig.photograph(START - HALF_HOUR, lists=["leaf_conditions"], label="healthy")
    raw = rig.photograph(START, lists=["labeled_photos"])
    live.recorder.sync()
    rig.photograph(START, lists=["brown_spots_percentage"] * 2, brown=140.5)
    live.recorder.sync()
    assert [(frame.rig_label, frame.rig_brown_percent) for frame in frames(live)] == [
        (None, 140.5),
        ("healthy", None),
    ]
    assert frames(live)[0].file == raw


def test_the_pis_clock_is_checked_apart_from_the_esp32s(live, rig):
    rig.report(START)
    rig.photograph(START, zone=START.tzinfo)
    live.recorder.sync()
    assert live.times() == [frames(live)[0].time] == [START]
    assert source_health(live.store).next_photo_due["camera"] == START + timedelta(minutes=30, seconds=25)


def test_bad_records_are_counted_and_block_nothing(live, rig, database):
    for junk in ("text", {"note": "hello"}, [1, 2]):
        database.push("leaf_conditions", junk, START - HALF_HOUR)
    rig.photograph(START)
    assert live.recorder.sync().set_aside == 3
    assert [frame.time for frame in frames(live)] == [START]


def test_a_late_or_broken_photo_is_tried_again_and_holds_up_no_other(live, rig, storage, corpus):
    (photo,) = corpus.jpegs(1)
    rig.photograph(START - HALF_HOUR, photo)
    late = rig.photograph(START)
    run_for(live, 1)
    assert [bool(frame.diagnosis) for frame in frames(live)] == [False, True]
    assert frames(live)[1].labelled_photo
    assert "tried again" in source_health(live.store).photo_problem

    storage.put(f"photos/{late}", photo[:500])
    run_for(live, 2)
    assert "cut short" in frames(live)[0].photo_problem
    storage.put(f"photos/{late}", photo)
    run_for(live, 3)
    assert frames(live)[0].diagnosis
    assert source_health(live.store).photo_problem is None


def test_a_photo_that_never_comes_is_asked_for_less_and_less(live, rig):
    rig.photograph(START - timedelta(days=2), lists=CAMERA_LISTS[:1])
    fetched = use_photos(live, Counted(live.source.photos))
    run_for(live, 10)
    assert len(fetched.names) == 1


def test_frames_can_come_from_a_folder(live, rig, corpus, tmp_path):
    (tmp_path / rig.photograph(START)).write_bytes(corpus.jpegs(1)[0])
    use_photos(live, FolderPhotos(tmp_path))
    assert live.recorder.sync().photos == 1
    assert frames(live)[0].diagnosis


def test_without_photos_all_else_works_and_the_reason_is_kept(live, rig):
    rig.fill(START, [None])
    use_photos(live, None)
    live.recorder.sync()
    assert (live.status().state, len(frames(live))) == ("ok", 1)
    assert "No Storage bucket or photo folder" in source_health(live.store).photo_problem


def test_a_crop_that_the_model_lacks_is_reported_and_loses_no_frame(live, rig, corpus):
    rig.fill(START, corpus.jpegs(1))
    live.restart(crop="turnip")
    live.recorder.sync()
    assert "turnip" in source_health(live.store).photo_problem
    live.restart()
    live.recorder.sync()
    assert frames(live)[0].diagnosis


@pytest.mark.parametrize(
    ("percents", "repeats"), [([3.81] * 4, True), ([3.81] * 3 + [3.8], False), ([0] * 4, False)]
)
def test_a_rig_that_repeats_one_result_is_noticed(live, rig, percents, repeats):
    for index, percent in enumerate(percents):
        rig.photograph(START + index * HALF_HOUR, brown=percent)
    live.wait(hours=2)
    live.recorder.sync()
    check_alerts(live.store, live.settings, live.now)
    assert [alert.kind for alert in open_alerts(live.store)] == ["repeated_result"] * repeats


def test_an_outage_keeps_the_data_names_the_cause_and_ends_by_itself(live, rig, database):
    rig.report(START, temperature=20)
    live.recorder.sync()
    database.fault = 401
    run_for(live, 20)
    health = source_health(live.store)
    assert "refused" in health.problem
    assert (health.last_success, live.status().state, live.channel("temperature").value) == (
        START,
        "no_data",
        20,
    )

    database.fault = None
    rig.report(live.now, temperature=21)
    run_for(live, 1)
    assert (source_health(live.store).problem, live.values("temperature")) == (None, [20, 21])


def test_an_empty_database_is_no_data_and_no_error(live):
    live.recorder.sync()
    assert not has_data(live.store)
    assert source_health(live.store).problem is None


def eventually(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.05)
    return False


def test_the_running_recorder_follows_the_settings_and_survives_a_bad_key(home, store, rig, database, caplog):
    def devices():
        return {device.key for device in list_devices(store, Settings())}

    rig.report(utc_now(), uid="first")
    stop = threading.Event()
    secrets = {"url": database.url, **service_account(private_key=private_key()[:400])}
    thread = threading.Thread(target=record_until, args=(stop, store, home, secrets))
    thread.start()
    try:
        assert eventually(lambda: "service account key" in (source_health(store).problem or ""))
        secrets["private_key"] = private_key()
        update_settings(home, timezone="Asia/Bangkok")
        assert eventually(lambda: devices() == {"first"} and source_health(store).problem is None)
        rig.report(utc_now(), uid="second")
        update_settings(home, firebase=Firebase(url=database.url))
        assert eventually(lambda: devices() == {"first", "second"})
    finally:
        stop.set()
        thread.join()
    polls = [query for _, path, query in database.requests if path == "/SensorsData.json"]
    assert sum(query.keys() == {"ns"} for query in polls) == 2
    assert secret_line() not in caplog.text
    assert not any(secret_line().encode() in path.read_bytes() for path in home.rglob("*.*"))
