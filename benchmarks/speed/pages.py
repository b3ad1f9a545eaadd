"""Pages with a year of history, against the plain page and against our own with a week."""

import json
import os
import sys
import threading
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.speed import histories
from benchmarks.speed.browsing import chromium_page, visitor
from benchmarks.speed.results import faster, within
from benchmarks.speed.timing import leafwatch, medians
from greenhouse.store import open_store
from tests.browser.driving import serving

PLAIN_PAGE = [
    *(sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("baselines") / "page.py")),
    *("--server.address", "127.0.0.1", "--server.headless", "true", "--browser.gatherUsageStats", "false"),
    "--server.port",
]
PAGES = {"Overview": "/", "Climate": "/climate?range=All", "Leaf health": "/leaf-health?range=All"}


def measure(scratch):
    with ExitStack() as stack:
        year, week = (stack.enter_context(serving(greenhouse(scratch, days))) for days in (365, 7))
        os.environ["TREE_URL"] = f"{stack.enter_context(_files(scratch))}/365.json"
        plain = stack.enter_context(serving(scratch / "plain", PLAIN_PAGE))
        page = stack.enter_context(chromium_page())
        for title, path in PAGES.items():
            long, short = medians([visitor(page, url + path, title) for url in (year, week)], range(7))
            if title != "Leaf health":
                (theirs,) = medians([visitor(page, f"{plain}/?page={title}", title)], range(3))
                yield faster(f"{title} in Chromium, with a year of 3-minute data", long, theirs, 5)
            yield within(f"{title}, a year against a week", long, short, 1.25)


def greenhouse(scratch, days):
    """A data folder with this many days of readings and frames."""
    home, export = scratch / f"{days}-days", scratch / f"{days}.json"
    export.write_text(json.dumps(histories.tree(days), separators=(",", ":")))
    leafwatch(home, "import", export)
    with closing(open_store(home)) as store:
        histories.add_frames(store, days)
    return home


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def _files(folder):
    """Firebase at its best: the tree is ready-made, and the network costs nothing."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
