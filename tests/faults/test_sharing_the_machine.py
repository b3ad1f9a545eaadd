"""The recorder leaves room for people, and for the free plan's quota."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from itertools import pairwise

import pytest

from benchmarks.speed.traffic import FREE_BYTES, month_of_traffic
from data_sources import paging
from data_sources.layout import Feed
from greenhouse.pictures import frame_figures
from greenhouse.times import to_seconds
from greenhouse.uploads import save_upload
from inference.backbone import Graph
from tests.support.rig import CAMERA_LISTS

PATIENCE = 60


def test_a_month_stays_under_three_percent_of_the_quota_on_one_connection(home):
    traffic = month_of_traffic(home, minutes=60)
    assert traffic.kept_alive < 0.015 * FREE_BYTES
    assert traffic.never_kept < 0.03 * FREE_BYTES


def test_polling_a_year_of_dated_lists_costs_no_more_than_a_day(live, database):
    days = [f"{live.now - timedelta(days=back):%Y-%m-%d}" for back in range(365)]
    database.set("log", {day: {"00:00:00": {"temperature": 20}} for day in days})
    feed = Feed(path="log", shape="days", device="shed")
    page = paging.feed_page(live.source.tree, feed, f"{days[0]}/00:00:00", to_seconds(live.now))
    assert (page.records, page.more) == ({}, False)
    assert database.bytes_sent < 500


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
