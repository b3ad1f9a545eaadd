"""Daily backups, the disk's forecast, and thinning."""

import os
import random
import shutil
from datetime import UTC, timedelta

import pytest
import sqlalchemy as sa

from greenhouse.alerting.records import open_alerts
from greenhouse.config.settings import Settings, Storage, update_settings
from greenhouse.intake.photo_fetching import forget_misses, wanted_photos
from greenhouse.keeping.backup_file import verify
from greenhouse.keeping.disk import disk_use, outlook
from greenhouse.keeping.keeper import Keeper
from greenhouse.keeping.room import stored_bytes
from greenhouse.keeping.thinning import thin_frames
from greenhouse.notifying.notifier import Notifier
from greenhouse.notifying.recipients import add_recipient
from greenhouse.photos import storing
from greenhouse.photos.pictures import frame_figures, get_picture
from greenhouse.store import schema
from greenhouse.store.care_schema import outbox
from greenhouse.store.keeping_schema import daily_backups
from greenhouse.times import to_seconds
from tests.support.frames import decide, open_case, write_frame
from tests.support.greenhouse import START, Greenhouse

PHOTO_BYTES = 20_000


def day(number, hour=12):
    return START + timedelta(days=number, hours=hour)


def chores(store, now):
    Keeper(store, store.home, lambda: now).step()
    return [(alert.kind, alert.severity) for alert in open_alerts(store)]


def photo(store, seed):
    with store.write() as connection:
        return storing.keep(connection, random.Random(str(seed)).randbytes(PHOTO_BYTES))


def frame(store, time, **columns):
    return write_frame(store, time, **{"photo": columns.get("photo") or photo(store, time)} | columns)


def camera(store, days):
    return [frame(store, day(number, hour)) for number in days for hour in (8, 12, 16)]


@pytest.fixture
def drive(home, tmp_path):
    (folder := tmp_path / "drive").mkdir()
    update_settings(home, storage={"backup_folder": str(folder), "backups_kept": 2})
    return folder


@pytest.mark.both_databases
def test_one_backup_a_day_of_which_only_our_oldest_are_deleted(store, drive, backup):
    others = {shutil.copy(backup, drive / "leafwatch-2020-01-01-0000-abcd.backup"), drive / "tmp1.tmp"}
    (drive / "tmp1.tmp").write_text("someone else's")
    (drive / "tmp2.tmp").write_bytes(backup.read_bytes()[:5000])
    for path in drive.iterdir():
        os.utime(path, (0, 0))
    for now in (day(0), day(0, 20), day(1), day(2), day(2, 13)):
        assert chores(store, now) == []
    assert others < set(drive.iterdir())
    made = [verify(path).made for path in sorted(set(drive.iterdir()) - others)]
    assert made == [to_seconds(day(1)), to_seconds(day(2))]


def test_a_clock_that_was_ahead_does_not_stop_the_backups(store, drive):
    for now in (day(900), day(0), day(1)):
        chores(store, now)
    assert [verify(path).made for path in sorted(drive.iterdir())] == [to_seconds(day(n)) for n in (0, 1)]


def test_an_unplugged_drive_raises_an_alert_until_it_is_back(store, drive, leafwatch):
    Greenhouse(store).record([{}])
    drive.rmdir()
    assert chores(store, day(0)) == [("backup_failed", "warning")]
    assert not drive.exists()
    assert "plug its drive in" in leafwatch("status").stdout
    drive.mkdir()
    assert "backup_failed" not in dict(chores(store, day(0, 13)))

    # A mount point stays when its drive goes.
    with store.write() as connection:
        connection.execute(daily_backups.update().values(on_other_disk=True))
    assert "backup_failed" in dict(chores(store, day(2)))
    assert len(list(drive.iterdir())) == 1


def test_a_backup_that_fails_deletes_none(store, drive, free_space):
    chores(store, day(0))
    chores(store, day(1))
    before = set(drive.iterdir())
    free_space(1000)
    assert "backup_failed" in dict(chores(store, day(2)))
    assert set(drive.iterdir()) == before


def test_the_forecast_is_close_to_what_the_store_then_grows_by(store):
    def live(days):
        for number in days:
            greenhouse.record([{}] * 480)
            camera(store, [number])
        with store.read() as connection:
            return stored_bytes(connection)

    greenhouse = Greenhouse(store)
    before = live(range(2))
    use = disk_use(store, Storage(), greenhouse.now)
    assert (use.photos, use.total) == (6 * PHOTO_BYTES, before)
    assert use.growth_a_day == pytest.approx((live(range(2, 4)) - before) / 2, rel=0.2)


def test_the_warning_comes_a_month_ahead_and_is_sent(store, home, free_space):
    camera(store, [0])
    with store.write() as connection:
        connection.execute(schema.devices.insert().values(key="busy", interval_seconds=1))
        live = {"device": "busy", "kind": "measure", "last_time": to_seconds(day(1))}
        connection.execute(schema.series.insert(), [live | {"sensor": str(number)} for number in range(10)])
    growth = disk_use(store, Storage(), day(1)).growth_a_day
    seen = []
    for hour, days_left in enumerate([31.5, 29.5, 40, 50, 2.5]):
        free_space(int(days_left * growth))
        seen.append(dict(chores(store, day(1, hour))).get("disk_low"))
    assert seen == [None, "warning", "warning", None, "critical"]
    assert "full around 4 June 2026" in outlook(disk_use(store, Storage(), day(1)), day(1, 0))

    with store.write() as connection:
        connection.execute(schema.series.delete())
    add_recipient(home, "growers", "json://127.0.0.1:1/never-sent")
    Notifier(store, home, lambda: day(1, 5)).check(Settings())
    with store.read() as connection:
        assert "Act now: the disk is filling up" in connection.scalars(sa.select(outbox.c.title)).all()


@pytest.mark.postgres
def test_the_free_space_of_postgresql_is_said_to_be_unknown(store):
    camera(store, [0])
    use = disk_use(store, Storage(), day(1))
    assert (use.free, use.time_left, use.photos) == (None, None, 3 * PHOTO_BYTES)
    assert "does not tell its free space" in outlook(use, day(1))


@pytest.mark.both_databases
def test_thinning_is_opt_in_and_spares_what_people_need(store, home):
    noon, plain = frame(store, day(0)), frame(store, day(0, 1), labelled_photo=photo(store, "labelled"))
    decided, waiting = frame(store, day(0, 2)), frame(store, day(0, 3))
    decide(store, open_case(store, [decided]), day(1), "healthy")
    open_case(store, [waiting])
    upload = frame(store, day(0, 4), kind="upload", device="uploads")
    twin = frame(store, day(0, 5), photo=get_picture(store, upload).photo)
    other_camera = frame(store, day(0, 6), device="other")
    recent = [frame(store, day(number)) for number in range(1, 33)] + [frame(store, day(5, 3))]
    figures = frame_figures(store)

    def thinned():
        return {each.id for each in figures if get_picture(store, each.id).thinned}

    chores(store, day(33))
    assert thinned() == set()
    update_settings(home, timezone="UTC", storage={"thin_after_days": 30})
    chores(store, day(33))
    assert thinned() == {plain, twin}
    spared = [
        get_picture(store, each).photo for each in (noon, decided, waiting, upload, other_camera, *recent)
    ]
    with store.read() as connection:
        assert sorted(connection.scalars(sa.select(schema.photos.c.hash))) == sorted(spared)
    assert frame_figures(store) == figures
    forget_misses(store)
    assert wanted_photos(store, to_seconds(day(34)), 100) == []


def test_a_clock_that_jumps_ahead_thins_nothing_recent(store):
    camera(store, range(5))
    frame(store, day(900))
    assert thin_frames(store, 30, UTC, day(900)) == 0


def test_thinned_space_is_used_again(store):
    camera(store, range(40))
    assert thin_frames(store, 30, UTC, day(40, 0)) == 18
    use = disk_use(store, Storage(thin_after_days=30), day(40, 0))
    assert use.reusable > 16 * PHOTO_BYTES
    assert use.growth_a_day < 0.6 * disk_use(store, Storage(), day(40, 0)).growth_a_day
    camera(store, range(40, 44))
    assert disk_use(store, Storage(), day(44)).total == use.total
