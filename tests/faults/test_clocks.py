"""The database keeps true time, while this machine's clock or the rig's jumps."""

from datetime import UTC, datetime, timedelta

import pytest

from data_sources import paging
from data_sources.keys import push_id
from data_sources.layout import Feed, Layout
from data_sources.source import Source
from greenhouse.alerting.status import device_statuses
from greenhouse.intake.photo_fetching import wanted_photos
from greenhouse.photos.pictures import list_pictures
from greenhouse.polling.recorder import Recorder
from greenhouse.polling.self_check import own_troubles
from greenhouse.store.cursors import save_cursor
from greenhouse.store.schema import photo_retries
from greenhouse.times import to_seconds, utc_now
from tests.support.greenhouse import STEP, Greenhouse
from tests.support.rig import stamp

HOURS, YEARS = timedelta(hours=3), timedelta(days=3653)
JUMPS = {
    "hours back": -HOURS,
    "hours on": HOURS,
    "years back": -YEARS,
    "years on": YEARS,
    "to 1970": datetime(1970, 1, 2, tzinfo=UTC) - utc_now(),
}
jumps = pytest.mark.parametrize("jump", JUMPS.values(), ids=JUMPS)


class Machine:
    """A recorder whose clock is `off` from the true time, which is the house's."""

    def __init__(self, house, database):
        self.house, self.off = house, timedelta()
        database.clock = lambda: house.now
        self.boot()

    def boot(self):
        house = self.house
        self.recorder = Recorder(house.store, house.source, house.settings, lambda: house.now + self.off)

    def poll(self):
        while self.recorder.step():
            pass


def reading(live, feed):
    return Greenhouse(live.store, Source(live.source.name, live.source.tree, None, Layout(readings=(feed,))))


@jumps
@pytest.mark.parametrize("reboot", [False, True])
def test_when_this_machines_clock_jumps_all_is_recorded_once_at_its_true_time(
    live, rig, database, jump, reboot
):
    machine, times = Machine(live, database), []
    for index in range(7):
        live.now += STEP
        times.append(live.now)
        machine.off = jump if 2 <= index < 5 else timedelta()
        if reboot and index == 2:
            machine.boot()
        rig.report(live.now, temperature=20 + index)
        rig.photograph(live.now)
        machine.poll()
        complaints = own_troubles(live.store, utc_now() + timedelta(minutes=15))
        assert any("This machine's clock" in each for each in complaints) == bool(machine.off)
    assert (live.times(), live.values("temperature")) == (times, list(range(20, 27)))
    assert [frame.time for frame in list_pictures(live.store, "frame")] == times[::-1]


@jumps
def test_a_node_with_no_time_of_its_own_is_dated_by_the_database(live, database, jump):
    house = reading(live, Feed(path="node", shape="latest", device="shed"))
    machine = Machine(house, database)
    machine.off = jump
    database.set("node", {"temperature": 20})
    machine.poll()
    assert house.times() == [house.now]


def test_a_wrong_clock_is_on_screen(live, rig, database, on_screen):
    rig.report(live.now)
    machine = Machine(live, database)
    machine.off = -HOURS
    machine.poll()
    on_screen("This machine's clock is 3 hours slow")


def test_a_clock_that_is_behind_shows_nothing_as_fresh_even_with_no_recorder(live, on_screen):
    live.now += YEARS
    live.record([{}])
    (status,) = device_statuses(live.store, live.settings, utc_now())
    assert status.state == "no_data"
    assert status.device.channels["temperature"].stale(utc_now())
    on_screen("behind the latest reading")


def test_a_new_zone_under_a_clock_in_1970_keeps_the_history(live, rig):
    for _ in range(2):
        live.now += STEP
        rig.report(live.now)
        live.recorder.sync()
    live.now += JUMPS["to 1970"]
    live.restart(timezone="Asia/Tokyo")
    assert len(live.times()) == 2


def test_a_cursor_or_a_retry_left_in_the_future_holds_nothing_up(live, rig):
    rig.photograph(live.now)
    later = to_seconds(live.now + YEARS)
    with live.store.write() as connection:
        for camera_list in live.source.layout.camera_lists:
            save_cursor(connection, live.source.name, camera_list.path, push_id(later))
    live.recorder.sync()
    assert len(list_pictures(live.store, "frame")) == 1
    assert not wanted_photos(live.store, to_seconds(live.now), 5)
    with live.store.write() as connection:
        connection.execute(photo_retries.update().values(due=later))
    assert wanted_photos(live.store, to_seconds(live.now), 5)


@pytest.mark.parametrize(
    "jump", [*JUMPS.values(), -3 * STEP, 10 * STEP], ids=[*JUMPS, "just back", "just on"]
)
def test_when_the_rigs_clock_jumps_each_report_is_kept_once(live, rig, jump):
    """It then repeats stamps: those from before, or later on those that it used too soon."""
    times = []
    for index in range(16):
        live.now += STEP if index != 8 else HOURS - 2 * STEP if jump == HOURS else STEP
        times.append(live.now)
        off = jump if 4 <= index < 7 else timedelta()
        if index == 8:
            live.recorder.sync()
        rig.report(live.now, temperature=10 + index, timestamp=stamp(live.now + off))
        live.recorder.sync()
        live.recorder.sync()
    assert sorted(live.values("temperature")) == list(range(10, 26))
    assert max(live.times()) == times[-1]


@pytest.mark.parametrize("shape", ["list", "days"])
def test_records_that_a_rigs_clock_put_behind_the_cursor_are_found_later(live, database, shape):
    house = reading(live, Feed(path="log", shape=shape, device="shed", interval_seconds=600))
    house.wait(hours=12)

    def write(time, temperature):
        local = time.astimezone(house.settings.rig_zone)
        key = to_seconds(time) if shape == "list" else f"{local:%Y-%m-%d/%H:%M:%S}"
        database.set(f"log/{key}", {"temperature": temperature})
        house.recorder.sync()

    write(house.now - 2 * STEP, 20)
    write(house.now + timedelta(hours=8), 21)
    write(house.now, 22)
    assert 22 not in house.values("temperature")
    house.wait(hours=12)
    house.recorder.sync()
    assert house.values("temperature")[:2] == [20, 22]


def test_whole_pages_of_keys_from_the_future_hide_nothing(live, rig, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_SIZE", 3)
    for index in range(7):
        rig.photograph(live.now + YEARS + index * STEP)
    live.recorder.sync()
    rig.photograph(live.now)
    live.recorder.sync()
    assert [frame.time for frame in list_pictures(live.store, "frame")] == [live.now]
