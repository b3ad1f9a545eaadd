"""Copies one source into the store: readings first, then the camera's lists, then photos."""

import logging
import threading
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from time import monotonic
from typing import Any

from data_sources.layout import CameraList, Feed
from data_sources.paging import feed_page, next_page
from data_sources.reader import NodeReader, fetch_node, read_record
from data_sources.source import Source, SourceError
from greenhouse.corrections import follow_settings
from greenhouse.cursors import load_cursor, save_cursor
from greenhouse.errors import LeafwatchError
from greenhouse.frame_intake import add_captures, read_notices
from greenhouse.health import report
from greenhouse.node_intake import news_of
from greenhouse.photo_fetching import fetch_photo, retry_recent, wanted_photos
from greenhouse.sample_intake import Origin, Tally, add_samples
from greenhouse.settings import Settings
from greenhouse.store import Store
from greenhouse.times import to_seconds, utc_now

READINGS_SECONDS = 60
LISTS_SECONDS = 180
PHOTOS_SECONDS = 60
# How long one step may spend on photos before the readings get their turn.
PHOTO_SLICE_SECONDS = 2
PHOTO_SLICE = 20

NO_PHOTO_SOURCE = (
    "No Storage bucket or photo folder is set, so there are no photos; "
    "connect again and name one (--bucket or --photos on the command line)."
)

logger = logging.getLogger(__name__)


class Recorder:
    """Every step can be repeated or interrupted. Failures are kept in the store, where pages find them."""

    def __init__(
        self, store: Store, source: Source, settings: Settings, clock: Callable[[], datetime] = utc_now
    ) -> None:
        self.tally = Tally()
        self._store = store
        self._source = source
        self._settings = settings
        self._clock = clock
        self._origin = Origin.of(source.name, source.layout, settings)
        self._nodes = NodeReader()
        self._last_done: dict[str, int] = {}
        self._feeds_behind: list[Feed] = []
        self._lists_behind: list[CameraList] = []
        self._reported: dict[str, Any] = {}
        follow_settings(store, self._origin, self._now())

    @property
    def problem(self) -> str | None:
        """Why the database could not be read at the last attempt."""
        return self._reported.get("problem") or self._reported.get("list_problem")

    def take_snapshots(self, snapshots: Iterable[tuple[datetime, Any]]) -> None:
        """Records the first feed's node, such as `/SensorsData`, as it stood at each time, oldest first."""
        self._take_nodes(self._origin.layout.readings[0], snapshots)

    def sync(self, on_step: Callable[[Tally], None] | None = None) -> Tally:
        """One cycle, to the end of the backlog. Returns what it added."""
        self.tally = Tally()
        self._last_done.clear()
        retry_recent(self._store)
        while self.step():
            if on_step:
                on_step(self.tally)
        return self.tally

    def run(self, stop: threading.Event) -> None:
        """Records until told to stop."""
        keep_stepping(self.step, stop)

    def step(self) -> bool:
        """Does what is due and a slice of any backlog. Returns whether more is waiting."""
        if self._due("readings", READINGS_SECONDS):
            self._read_feeds(self._origin.layout.readings)
        elif self._feeds_behind:
            self._read_feeds(self._feeds_behind)
        if not self._reported.get("problem"):
            if not self._lists_behind and self._due("lists", LISTS_SECONDS):
                self._lists_behind = list(self._origin.layout.camera_lists)
            if self._lists_behind:
                self._read_lists()
                return True
        if self._due("photos", PHOTOS_SECONDS) and self._fetch_photos():
            del self._last_done["photos"]
            return True
        return bool(self._feeds_behind)

    def _now(self) -> int:
        return to_seconds(self._clock())

    def _due(self, job: str, every: int) -> bool:
        now = self._now()
        # A clock that was set back must not put the job off.
        if job in self._last_done and 0 <= now - self._last_done[job] < every:
            return False
        self._last_done[job] = now
        return True

    def _report(self, **state: Any) -> None:
        if not state.items() <= self._reported.items():
            report(self._store, self._source.name, **state)
            self._reported.update(state)

    def _read_feeds(self, feeds: Sequence[Feed]) -> None:
        """Lists come first, since they show whether the device behind a node with no time is alive."""
        tree, self._feeds_behind = self._source.tree, []
        try:
            self._feeds_behind = [
                feed for feed in feeds if feed.shape != "latest" and self._read_records(feed)
            ]
            for feed in sorted((feed for feed in feeds if feed.shape == "latest"), key=lambda f: not f.time):
                node = fetch_node(tree, feed)
                self._take_nodes(feed, [(self._clock(), node)])
            if not feeds:
                tree.outline("")
        except SourceError as error:
            self._report(last_attempt=self._now(), problem=str(error))
        else:
            self._report(last_attempt=self._now(), last_success=self._now(), problem=None)

    def _take_nodes(self, feed: Feed, snapshots: Iterable[tuple[datetime, Any]]) -> None:
        read = [
            each for seen, node in snapshots for each in self._nodes.samples(feed, node, to_seconds(seen))
        ]
        with self._store.write() as connection:
            samples = news_of(connection, read, feed, self._origin)
            add_samples(connection, samples, feed, self._origin, self._now(), self.tally)

    def _read_records(self, feed: Feed) -> bool:
        """One page. Returns whether more are waiting."""
        now, place = self._now(), (self._source.name, f"{feed.shape} {feed.path}")
        with self._store.read() as connection:
            cursor = load_cursor(connection, *place)
        page = feed_page(self._source.tree, feed, cursor, now)
        if page.records or page.cursor != cursor:
            arrivals = page.arrivals or {}
            samples = [
                read_record(feed, key, row, now, arrivals.get(key)) for key, row in page.records.items()
            ]
            with self._store.write() as connection:
                add_samples(connection, samples, feed, self._origin, now, self.tally)
                save_cursor(connection, *place, page.cursor)
        return page.more

    def _read_lists(self) -> None:
        behind, self._lists_behind = self._lists_behind, []
        try:
            self._lists_behind = [camera_list for camera_list in behind if self._read_page(camera_list)]
            if not self._lists_behind:
                read_notices(self._store, self._source.tree, self._origin, self._now())
        except SourceError as error:
            self._report(list_problem=str(error), lists_behind=False)
        else:
            self._report(list_problem=None, lists_behind=bool(self._lists_behind))

    def _read_page(self, camera_list: CameraList) -> bool:
        place = self._source.name, camera_list.path
        with self._store.read() as connection:
            cursor = load_cursor(connection, *place)
        page = next_page(self._source.tree, camera_list.path, cursor, self._now())
        if page.records:
            with self._store.write() as connection:
                add_captures(
                    connection, page.records.items(), camera_list, self._origin, self._now(), self.tally
                )
                save_cursor(connection, *place, page.cursor)
        return page.more

    def _fetch_photos(self) -> bool:
        wanted = wanted_photos(self._store, self._now(), PHOTO_SLICE, self._origin.layout.cameras)
        if self._source.photos is None:
            self._report(photo_problem=NO_PHOTO_SOURCE if wanted else None)
            return False
        deadline = monotonic() + PHOTO_SLICE_SECONDS
        try:
            for photo in wanted:
                crop = self._settings.for_device(photo.camera).crop
                self.tally.photos += fetch_photo(self._store, self._source.photos, photo, crop, self._now())
                if monotonic() > deadline:
                    break
        except (SourceError, LeafwatchError) as error:
            self._report(photo_problem=str(error))
            return False
        self._report(photo_problem=None)
        return bool(wanted)


def keep_stepping(step: Callable[[], bool], stop: threading.Event, idle_seconds: float = 2) -> None:
    """Repeats a step until told to stop, whatever goes wrong, and rests while there is no backlog."""
    while not stop.is_set():
        try:
            rest = 0 if step() else idle_seconds
        except LeafwatchError as error:
            logger.error("%s", error)
            rest = READINGS_SECONDS
        except Exception:
            # History that is not recorded is lost for good, so not even a bug may end the loop.
            logger.exception("The recorder failed, and will try again.")
            rest = READINGS_SECONDS
        stop.wait(rest)
