"""What the server costs when nobody looks, and whether its memory grows over a month."""

import sys
import time
from statistics import median

from benchmarks.speed.browsing import chromium_page, draw, resident_megabytes, server_at
from benchmarks.speed.results import Line
from tests.browser.driving import serving

MONTH_SECONDS = 240
IDLE_SECONDS = 60
PAGES = {"Overview": "/", "Climate": "/climate", "Leaf health": "/leaf-health", "Review": "/review"}
# The demo's rig lives a month in `MONTH_SECONDS`, and then at the usual pace. Time comes a day at once,
# since on a clock that raced the lists would always be due, and the photos never get their turn.
HURRIED = f"""
import datetime, time, greenhouse.times as times
started = time.monotonic()
gained = lambda: datetime.timedelta(days=min(30, 30 * (time.monotonic() - started) // {MONTH_SECONDS}))
times.utc_now = lambda: datetime.datetime.now(datetime.UTC) + gained()
from dashboard.cli import main
main()
"""


def measure(scratch):
    started, sizes = time.monotonic(), []
    with serving(scratch, [sys.executable, "-c", HURRIED, "serve", "--no-browser", "--port"]) as url:
        server = server_at(url)
        with chromium_page() as page:
            while time.monotonic() < started + MONTH_SECONDS:
                for title, path in PAGES.items():
                    draw(page, url + path, title)
                    sizes.append(resident_megabytes(server))
        while server.cpu_percent(5) > 20:
            pass  # the last frames are still being diagnosed
        share, idle = server.cpu_percent(IDLE_SECONDS), resident_megabytes(server)
    week = len(sizes) // 4
    second, last = median(sizes[week : 2 * week]), median(sizes[-week:])
    work = f"Memory in the last week of a simulated month with {len(sizes)} visits, against the second"
    yield Line(
        work, f"{last:.0f} MB", f"{second:.0f} MB", f"{last / second:.2f}x", "flat", last < 1.1 * second
    )
    yield Line(
        "The idle server after that month",
        f"{share:.1f}% of a core, {idle:.0f} MB",
        "",
        "",
        "2%, 500 MB",
        share < 2 and idle < 500,
    )
