import os
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from PIL import Image

from data_sources.firebase import BucketPhotos, firebase_app
from data_sources.photo_urls import parse_photo_url
from greenhouse.camera.lenses import VideoEndedError
from greenhouse.camera.station import SPOOL_FULL
from inference import diagnose
from tests.support.camera import running_camera
from tests.support.rig import CAMERA_LISTS
from tests.support.storage import BUCKET, refusing_storage

START = datetime(2026, 6, 1, 1, 0, 20, tzinfo=UTC)
STAMPS = ["2026-06-01_08-00", "2026-06-01_08-30", "2026-06-01_09-00"]


def records(database, path="leaf_conditions"):
    return [record for _, record in sorted((database.get(path) or {}).items())]


def stamps(database, path="leaf_conditions"):
    return [record["timestamp"] for record in records(database, path)]


def fetch(database, name):
    with firebase_app(database.url, None) as app:
        return BucketPhotos(app, BUCKET).fetch(name)


def test_each_half_hour_writes_the_rigs_records_about_that_frame(database, storage, video, home):
    with running_camera(database, video, home, START, bucket=BUCKET) as camera:
        camera.run(0, 29, 1)
    assert camera.problems == []
    assert {path: stamps(database, path) for path in database.root} == dict.fromkeys(CAMERA_LISTS, STAMPS[:2])
    assert records(database, "next_photo_estimate")[0]["next_estimated_time"] == "2026-06-01 08:30:20"
    lists = (records(database, path) for path in CAMERA_LISTS[:3])
    for brown, leaf, labelled in zip(*lists, strict=True):
        assert leaf["filename"] == brown["filename"] == f"photo_{leaf['timestamp']}.jpg"
        raw = fetch(database, f"photos/{leaf['filename']}")
        answer = diagnose(raw)
        for name in ("outcome", "label", "crop", "confidence", "lesion_percent", "model"):
            assert leaf[name] == getattr(answer, name)
        assert (brown["brown_percentage"], leaf["measurable"]) == (answer.brown_percent, True)
        assert answer.label in leaf["predicted_condition"].lower()
        linked = parse_photo_url(labelled["labeled_photo_url"])
        assert linked == (BUCKET, f"photos/photo_{leaf['timestamp']}_brown_labeled.jpg")
        assert fetch(database, linked.name) != raw
    assert len({record["confidence"] for record in records(database)}) == 2


def test_offline_shots_outlast_a_restart_and_arrive_once_and_in_order(database, storage, video, home):
    database.fault = "drop"
    with running_camera(database, video, home, START, bucket=BUCKET) as camera:
        camera.run(0, 1, 29)
    (problem,) = camera.problems
    assert "not answering" in problem
    database.fault = None
    with running_camera(database, video, home, camera.now, bucket=BUCKET) as camera:
        camera.run(30)
        assert camera.station.spool.waiting() == []
    assert [stamps(database, path) for path in CAMERA_LISTS] == [STAMPS] * 4
    # A restart within the minute writes over its own records.
    with running_camera(database, video, home, camera.now, bucket=BUCKET) as camera:
        camera.run(0.5)
    assert stamps(database) == STAMPS


def test_it_catches_up_without_waiting_for_the_next_frame(database, video, home):
    database.fault = 401
    with running_camera(database, video, home, START) as camera:
        camera.run(0)
        database.fault = None
        camera.run(1)
    assert "--credentials" in camera.problems[0]
    assert stamps(database) == STAMPS[:1]


def test_a_full_spool_drops_its_oldest_photos_and_keeps_every_figure(database, storage, video, home):
    database.fault = "drop"
    with running_camera(database, video, home, START, bucket=BUCKET) as camera:
        camera.run(0)
        spool = camera.station.spool
        one_shot = sum(map(len, spool.load(spool.waiting()[0], with_photos=True).photos.values()))
    with running_camera(
        database, video, home, camera.now, bucket=BUCKET, spool_bytes=1.5 * one_shot
    ) as camera:
        camera.run(30)
        database.fault = None
        camera.run(1)
    assert SPOOL_FULL in camera.problems
    assert (stamps(database), stamps(database, "labeled_photos")) == (STAMPS[:2], STAMPS[1:2])


def test_figures_go_while_storage_refuses_and_photos_follow(database, storage, video, home, monkeypatch):
    with refusing_storage(402) as refusing:
        monkeypatch.setenv("STORAGE_EMULATOR_HOST", refusing)
        with running_camera(database, video, home, START, bucket=BUCKET) as camera:
            camera.run(0, 30)
    assert "free plan" in camera.problems[0]
    assert (stamps(database), stamps(database, "labeled_photos")) == (STAMPS[:2], [])
    monkeypatch.setenv("STORAGE_EMULATOR_HOST", storage.url)
    with running_camera(database, video, home, camera.now, bucket=BUCKET) as camera:
        camera.run(30)
    assert stamps(database) == stamps(database, "labeled_photos") == STAMPS


def test_the_repeated_hour_overwrites_nothing_and_a_video_ends(database, video, home):
    autumn = datetime(2026, 10, 25, 0, 0, tzinfo=UTC)
    with running_camera(database, video, home, autumn, zone=ZoneInfo("Europe/Berlin")) as camera:
        camera.run(0, 30, 30, 30)
        with pytest.raises(VideoEndedError):
            camera.run(30)
    assert len({record["filename"] for record in records(database)}) == 4


def test_a_watched_folder_gives_each_new_photo_once_at_the_time_it_was_saved(
    database, home, tmp_path, corpus
):
    def saved(name, minutes):
        os.utime(folder / name, (START.timestamp() + 60 * minutes,) * 2)

    (folder := tmp_path / "watched").mkdir()
    Image.new("RGB", (320, 240)).save(folder / "night.jpg")
    saved("night.jpg", 0)
    with running_camera(database, folder, home, START) as camera:
        camera.run(5, 30)
        assert "No new photo" in camera.problems[0]
        (jpeg,) = corpus.jpegs(1, setting="lab")
        for content in (jpeg[:500], jpeg):
            (folder / "day.jpg").write_bytes(content)
            saved("day.jpg", 30)
            camera.run(1)
    night, day = records(database)
    assert [night["timestamp"], day["timestamp"]] == STAMPS[:2]
    assert (night["predicted_condition"], night["measurable"], day["measurable"]) == ("No_leaf", False, True)
    assert STAMPS[0] not in stamps(database, "brown_spots_percentage")
