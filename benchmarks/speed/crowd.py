"""Twenty people at once, and an upload, while the recorder works through a backlog of frames."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from statistics import median

import sqlalchemy as sa
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks.speed.browsing import chromium_page, draw
from benchmarks.speed.photos_as_taken import field_photos, jpeg
from benchmarks.speed.results import Line, duration
from benchmarks.speed.timing import leafwatch, seconds
from greenhouse.store import open_store, schema
from greenhouse.times import utc_now
from tests.browser.driving import serving, wait_until
from tests.support.database import FakeDatabase
from tests.support.rig import Rig

PEOPLE = 20
FRAMES = 3000
UPLOADS = 7
READING_SECONDS = 10
PAGES = ("", "climate", "leaf-health", "diagnose", "review")


def measure(scratch, corpus):
    photos = field_photos(corpus, 3 * UPLOADS + 3)
    files = [scratch / f"{number}.jpg" for number in range(len(photos))]
    for file, path in zip(files, photos, strict=True):
        file.write_bytes(jpeg(path, (4032, 3024)))
    uploads = iter(files)
    home = scratch / "home"
    with FakeDatabase() as database, serving(home) as url, chromium_page() as page:
        _fill(Rig(database), scratch / "frames", [jpeg(path, (640, 480)) for path in photos])
        leafwatch(home, "connect", database.url, "--photos", scratch / "frames")
        with closing(open_store(home)) as store:
            wait_until(lambda: _diagnosed(store))
            behind_backlog = _upload_seconds(page, url, uploads)
            with ThreadPoolExecutor(PEOPLE) as pool:
                stop = threading.Event()
                people = [pool.submit(_browse, url, number, stop) for number in range(PEOPLE - 1)]
                try:
                    time.sleep(2 * READING_SECONDS)
                    in_crowd = _upload_seconds(page, url, uploads)
                finally:
                    stop.set()
                visits = [visit for person in people for visit in person.result()]
            left = FRAMES - _diagnosed(store)
            assert left > 0, "the backlog ended too soon"
    with serving(scratch / "quiet") as url, chromium_page() as page:
        leafwatch(scratch / "quiet", "import", scratch / "frames" / "one.csv")
        alone = _upload_seconds(page, url, uploads)

    errors = sum(failed for _, failed in visits) + (home / "server.log").read_text().count("Traceback")
    typical = duration(median(taken for taken, _ in visits))
    yield Line(
        f"{PEOPLE} people, during a backlog",
        f"{typical} a page",
        "",
        f"{errors} errors in {len(visits)} pages",
        "no error",
        not errors,
    )
    for whose, taken in (("one person's", behind_backlog), (f"one of {PEOPLE} people's", in_crowd)):
        outcome = f"{taken / alone:.1f}x, with {left:,} frames still to do"
        # A queue would cost minutes. Sharing two cores costs a small multiple.
        yield Line(
            f"{whose.capitalize()} 12 MP upload, during a backlog",
            duration(taken),
            duration(alone),
            outcome,
            "does not wait",
            taken < alone + 2,
        )


def _fill(rig, folder, frames):
    folder.mkdir()
    (folder / "one.csv").write_text(f"time,temperature\n{utc_now().isoformat()},21\n")
    rig.report(utc_now())
    for number, frame in zip(range(FRAMES), itertools.cycle(frames)):
        name = rig.photograph(
            utc_now() - timedelta(minutes=30 * (FRAMES - number)), lists=["brown_spots_percentage"]
        )
        (folder / name).write_bytes(frame)


def _diagnosed(store):
    with store.read() as connection:
        return connection.scalar(sa.select(sa.func.count()).select_from(schema.diagnoses))


def _upload_seconds(page, url, photos):
    def upload(file):
        page.locator("input[type=file]").set_input_files(file)
        page.wait_for_function("document.body.innerText.includes('Plant or row')")

    times = []
    for photo in itertools.islice(photos, UPLOADS + 1):
        draw(page, f"{url}/diagnose", "Diagnose")
        times.append(seconds(upload, photo))
    return median(times[1:])


def _browse(url, number, stop):
    """Speaks Streamlit's own protocol, as twenty browsers would leave the server no core. Gives each
    page's seconds, and whether it failed."""
    visits = []
    stop.wait(number * READING_SECONDS / PEOPLE)
    with connect(f"ws{url.removeprefix('http')}/_stcore/stream", proxy=None, max_size=None) as socket:
        for name in itertools.islice(itertools.cycle(PAGES), number, None):
            started, failed, request = time.perf_counter(), False, BackMsg()
            request.rerun_script.page_name = name
            socket.send(request.SerializeToString())
            while (message := ForwardMsg.FromString(socket.recv(120))).WhichOneof(
                "type"
            ) != "script_finished":
                element = message.delta.new_element
                failed |= element.HasField("exception") or "could not be drawn" in element.alert.body
                failed |= message.HasField("page_not_found") or "cannot be used" in element.alert.body
            visits.append((time.perf_counter() - started, failed))
            if stop.wait(READING_SECONDS):
                break
    return visits
