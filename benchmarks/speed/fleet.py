"""The whole-history view of fifty devices against that of one, on both databases."""

import os
from contextlib import ExitStack, closing, contextmanager
from unittest.mock import patch

from benchmarks.speed import histories
from benchmarks.speed.browsing import chromium_page, resident_megabytes, server_at, visitor
from benchmarks.speed.results import Line, within
from benchmarks.speed.timing import medians
from greenhouse.store import open_store
from greenhouse.times import MINUTE
from tests.browser.driving import serving
from tests.support.postgres import Cluster

DEVICES = 50
DAYS = 730
STEP = 30 * MINUTE
SERIES = ("temperature", "humidity", "soil_moisture", "fan")


def measure(scratch):
    yield from _compare("SQLite", scratch / "sqlite", ["", ""])
    with Cluster() as cluster, cluster.database() as many, cluster.database() as one:
        yield from _compare("PostgreSQL", scratch / "postgres", [many, one])


def _compare(name, folder, database_urls):
    with ExitStack() as stack:
        urls = [
            stack.enter_context(_serving(folder / str(devices), database_url, devices))
            for database_url, devices in zip(database_urls, (DEVICES, 1), strict=True)
        ]
        page = stack.enter_context(chromium_page())
        for title, path in (("Climate", "/climate?range=All"), ("Overview", "/")):
            times = medians([visitor(page, url + path, title) for url in urls], range(5))
            yield within(f"{title}, {DEVICES} devices and 2 years against one device, on {name}", *times, 2)
        size = resident_megabytes(server_at(urls[0]))
        yield Line(
            f"The server's memory after those, on {name}", f"{size:.0f} MB", "", "", "1 GB", size < 1000
        )


@contextmanager
def _serving(home, database_url, devices):
    with ExitStack() as stack:
        with patch.dict(os.environ, LEAFWATCH_HOME=str(home), LEAFWATCH_DATABASE_URL=database_url):
            with closing(open_store(home)) as store:
                histories.add_devices(store, devices, SERIES, histories.times(DAYS, STEP))
            url = stack.enter_context(serving(home))
        yield url
