"""The recorder leaves room for people, and for the free plan's quota."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from itertools import pairwise

import pytest

from benchmarks.speed.traffic import FREE_BYTES, month_of_traffic
from data_sources import paging
from data_sources.layout import Feed, Layout
from data_sources.source import Source
from greenhouse.judging.uploads import save_upload
from greenhouse.photos.pictures import frame_figures
from greenhouse.store.cursors import save_cursor
from greenhouse.times import to_seconds
from inference.backbone import Graph
from tests.support.greenhouse import Greenhouse
from tests.support.rig import CAMERA_LISTS

PATIENCE = 60


def test_a_month_stays_under_three_percent_of_the_quota_on_one_connection(home):
    traffic = month_of_traffic(home, minutes=60)
    assert traffic.kept_alive < 0.015 * FREE_BYTES
    assert traffic.never_kept < 0.03 * FREE_BYTES


def polled(live, database, key_at, minutes):
    """Runs a rig that logs every 3 minutes. Gives the bytes a poll, and the latest reading's top age."""
    database.reset_counts()
    waits = []
    for minute in range(minutes):
        live.now += timedelta(minutes=1)
        if minute % 3 == 0:
            database.set(f"log/{key_at(live.now)}", {"temperature": 20 + minute / 10})
        while live.recorder.step():
            pass
        waits.append(live.now - max(live.times()))
    return database.bytes_sent / minutes, max(waits)


def logging_house(live, shape, **options):
    feed = Feed(path="log", shape=shape, device="shed", interval_seconds=180, **options)
    house = Greenhouse(live.store, Source(live.source.name, live.source.tree, None, Layout(readings=(feed,))))
    house.now = house.now.astimezone(house.settings.rig_zone).replace(hour=23, minute=30)
    return house


@pytest.mark.parametrize("day", ["%Y-%m-%d", "%d-%m-%Y"])
def test_polling_a_year_of_days_is_cheap_and_follows_the_rig_past_midnight(live, database, day):
    house = logging_house(live, "days", day_first=True)
    days = [(house.now - timedelta(days=back)).strftime(day) for back in range(-9, 365)]
    database.set("log", {each: {"00:00:00": {"temperature": 20}} for each in days[:7] + days[9:]})
    with live.store.write() as connection:
        save_cursor(connection, live.source.name, "days log", f"{days[9]}/")
    house.recorder.sync()
    cost, longest_wait = polled(house, database, lambda time: time.strftime(f"{day}/%H:%M:%S"), 60)
    assert cost < 500
    assert longest_wait <= timedelta(minutes=4)
    assert len(house.times()) == 1 + 20


@pytest.mark.parametrize("prefix", ["", "log_"])
def test_records_are_not_downloaded_at_every_poll_whatever_their_keys(live, database, prefix):
    house = logging_house(live, "list")
    start = to_seconds(house.now)
    times = [*range(start - 200 * 180, start, 180), *range(start + 10**8, start + 10**8 + 500)]
    database.set("log", {f"{prefix}{time}": {"temperature": 20} for time in times})
    house.recorder.sync()
    cost, longest_wait = polled(house, database, lambda time: f"{prefix}{to_seconds(time)}", 30)
    assert cost < 500
    assert longest_wait < timedelta(minutes=3)
    assert len(house.times()) == 200 + 10


def test_a_burst_is_read_whole_and_a_rig_that_returns_days_later_is_found(live, database):
    house = logging_house(live, "days")

    def write_and_poll(count, minutes):
        for second in range(count):
            database.set(f"log/{house.now:%Y-%m-%d/%H:%M}:{second:02}", {"temperature": 20})
        for _ in range(minutes):
            house.now += timedelta(minutes=1)
            while house.recorder.step():
                pass
        return len(house.times())

    assert write_and_poll(1, 1) == 1
    assert write_and_poll(40, 1) == 41
    house.now += timedelta(days=3)
    assert write_and_poll(0, 1) == 41
    assert write_and_poll(1, 15) == 42


@pytest.mark.both_databases
@pytest.mark.parametrize("slow", ["list", "download", "model"])
def test_an_upload_goes_through_while_the_recorder_is_held_up(live, rig, corpus, monkeypatch, slow):
    rig.fill(live.now, corpus.jpegs(1))
    owner, name = {
        "list": (type(live.source.tree), "first"),
        "download": (type(live.source.photos), "fetch"),
        "model": (Graph, "run"),
    }[slow]
    original, uploader = getattr(owner, name), threading.current_thread()
    held, uploaded = threading.Event(), threading.Event()

    def held_up(*arguments):
        if threading.current_thread() is not uploader:
            held.set()
            assert uploaded.wait(PATIENCE)
        return original(*arguments)

    monkeypatch.setattr(owner, name, held_up)
    with ThreadPoolExecutor() as pool:
        syncing = pool.submit(live.recorder.sync)
        assert held.wait(PATIENCE)
        assert save_upload(live.store, corpus.paths()[0], "leaf.jpg", "tomato").diagnosis
        uploaded.set()
        assert syncing.result().photos == 2


def test_a_backlog_holds_the_store_for_one_page_at_a_time(live, rig, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_SIZE", 10)
    for index in range(50):
        rig.photograph(live.now - timedelta(minutes=30 * index), lists=CAMERA_LISTS[:1])
    write, stored = live.store.write, [0]

    @contextmanager
    def counted():
        with write() as connection:
            yield connection
        stored.append(len(frame_figures(live.store)))

    monkeypatch.setattr(live.store, "write", counted)
    live.recorder.sync()
    assert stored[-1] == 50
    assert max(after - before for before, after in pairwise(stored)) < 2 * paging.PAGE_SIZE
