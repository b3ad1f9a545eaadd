"""Copies one source into the store: readings first, then the camera's lists, then photos."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from functools import partial
from time import monotonic
from typing import Any, TypeVar

import sqlalchemy as sa

from data_sources.layout import CameraList, Feed, NoticeList
from data_sources.reader import NodeReader, fetch_node, read_record
from data_sources.records import Sample
from data_sources.source import PathError, Source, SourceError
from greenhouse.config.settings import Settings
from greenhouse.errors import LeafwatchError
from greenhouse.intake.batches import store_records
from greenhouse.intake.corrections import follow_settings
from greenhouse.intake.frames import add_captures, read_notice_list
from greenhouse.intake.nodes import news_of
from greenhouse.intake.photo_fetching import Wanted, fetch_photo, retry_recent, wanted_photos
from greenhouse.intake.samples import Origin, Tally, add_samples
from greenhouse.pacing import is_due
from greenhouse.polling.list_reader import AddRecords, ListReader, Record
from greenhouse.polling.true_time import TrueTime
from greenhouse.readings.source_health import report
from greenhouse.store import Store
from greenhouse.store.troubles import noting_stoppage
from greenhouse.times import to_seconds, utc_now

READINGS_SECONDS = 60
LISTS_SECONDS = 180
# While the camera's lists bring nothing.
NOTICES_SECONDS = 15 * 60
CAMERA_SECONDS = 30 * 60
PHOTOS_SECONDS = 60
# How long one step may spend on photos before the readings get their turn.
PHOTO_SLICE_SECONDS = 2
PHOTO_SLICE = 20
# Of each feed that is overwritten, while the store cannot be written: a week for one device.
MOST_UNSAVED = 10_000

NO_PHOTO_SOURCE = (
    "No Storage bucket or photo folder is set, so there are no photos; "
    "connect again and name one, which is --bucket or --photos on the command line."
)

_ROOT = Feed(path="", shape="latest", device="none")
Place = TypeVar("Place", Feed, CameraList, NoticeList)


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
        self._lists: dict[str, ListReader] = {}
        self._time = TrueTime(store, source.tree, clock)
        self._last_done: dict[str, datetime] = {}
        self._unsaved: dict[str, deque[Sample]] = defaultdict(partial(deque, maxlen=MOST_UNSAVED))
        # For each kind of place, by path.
        self._failures: dict[type, dict[str, SourceError]] = defaultdict(dict)
        self._refused: set[Wanted] = set()
        self._frames_noticed = 0
        self._feeds_behind: list[Feed] = []
        self._lists_behind: list[CameraList] = []
        self._reported: dict[str, Any] = {}
        follow_settings(store, self._origin, self._time.now())

    @property
    def problem(self) -> str | None:
        """Why the database could not be read at the last attempt."""
        return self._reported.get("problem") or self._reported.get("list_problem")

    def take_snapshots(self, snapshots: Iterable[tuple[datetime, Any]]) -> None:
        """Records the first feed's node, such as `/SensorsData`, as it stood at each time, oldest first."""
        feed = self._origin.layout.readings[0]
        read = (self._nodes.samples(feed, node, to_seconds(seen)) for seen, node in snapshots)
        self._save_nodes(feed, [sample for samples in read for sample in samples])

    def sync(self, on_step: Callable[[Tally], None] | None = None) -> Tally:
        """One cycle, to the end of the backlog. Returns what it added."""
        self.tally = Tally()
        self.hurry()
        while self.step():
            if on_step:
                on_step(self.tally)
        return self.tally

    def hurry(self) -> None:
        """Makes everything due at once."""
        self._last_done.clear()
        self._lists.clear()
        retry_recent(self._store)

    def step(self) -> bool:
        """Does what is due and a slice of any backlog. Returns whether more is waiting."""
        if self._due("readings", READINGS_SECONDS):
            self._read_feeds(self._origin.layout.readings)
        elif self._feeds_behind:
            self._read_feeds(self._feeds_behind)
        if all(isinstance(error, PathError) for error in self._failures[Feed].values()):
            if not self._lists_behind and self._due("lists", LISTS_SECONDS):
                self._lists_behind = list(self._origin.layout.camera_lists)
            if self._lists_behind:
                self._read_lists()
                return True
        if self._due("photos", PHOTOS_SECONDS) and self._fetch_photos():
            del self._last_done["photos"]
            return True
        return bool(self._feeds_behind)

    def _due(self, job: str, seconds: int) -> bool:
        now = self._clock()
        if due := is_due(self._last_done.get(job), now, timedelta(seconds=seconds)):
            self._last_done[job] = now
        return due

    def _report(self, **state: Any) -> None:
        if not state.items() <= self._reported.items():
            report(self._store, self._source.name, **state)
            self._reported.update(state)

    def _read_each(self, places: Iterable[Place], read: Callable[[Place], bool]) -> list[Place]:
        """Gives those with more waiting. Only an outage keeps one place's failure from the next."""
        behind, unstored = [], None
        for place in places:
            failures = self._failures[type(place)]
            failures.pop(place.path, None)
            try:
                if read(place):
                    behind.append(place)
            except SourceError as error:
                failures[place.path] = error
                if not isinstance(error, PathError):
                    break
            except LeafwatchError as error:
                # A node that is not read now is overwritten, so go on.
                unstored = error
        if unstored:
            raise unstored
        return behind

    def _failure(self, *kinds: type) -> str | None:
        return next((str(error) for kind in kinds for error in self._failures[kind].values()), None)

    def _read_feeds(self, feeds: Sequence[Feed]) -> None:
        """Dated nodes first, as they cannot wait. Undated ones last: the rest show whether they are alive."""
        in_order = sorted(feeds, key=lambda feed: 1 if feed.shape != "latest" else 0 if feed.time else 2)
        self._feeds_behind = []
        with noting_stoppage(self._store, "readings"):
            if feeds:
                self._feeds_behind = self._read_each(in_order, self._read_feed)
            else:
                self._read_each([_ROOT], self._knock)
            now, problem = to_seconds(self._clock()), self._failure(Feed)
            if self._reported.get("problem") and not problem:
                self._last_done.pop("lists", None)
            self._report(last_attempt=now, problem=problem, **({} if problem else {"last_success": now}))

    def _knock(self, root: Feed) -> bool:
        """With no feed to read, this shows whether the database answers."""
        self._source.tree.outline(root.path)
        return False

    def _read_feed(self, feed: Feed) -> bool:
        """A node, or one page of a list. Returns whether more is waiting."""
        if feed.shape != "latest":
            return self._read_list(feed, f"{feed.shape} {feed.path}", partial(self._add_records, feed))
        node = fetch_node(self._source.tree, feed)
        self._time.check()
        unsaved = self._unsaved[feed.path]
        read = list(self._nodes.samples(feed, node, self._time.now()))
        try:
            self._save_nodes(feed, [*unsaved, *read])
        except LeafwatchError:
            unsaved.extend(read)
            raise
        unsaved.clear()
        return False

    def _read_list(self, feed: Feed, cursor_name: str, add: AddRecords) -> bool:
        if cursor_name not in self._lists:
            self._lists[cursor_name] = ListReader(self._store, self._source, feed, cursor_name, self._time)
        return self._lists[cursor_name].read_page(add, self.tally)

    def _save_nodes(self, feed: Feed, samples: list[Sample]) -> None:
        def add(connection: sa.Connection, some: Sequence[Sample], tally: Tally) -> None:
            news = news_of(connection, some, feed, self._origin)
            add_samples(connection, news, feed, self._origin, self._time.now(), tally)

        if samples:
            store_records(self._store, feed.path, samples, add, self.tally)

    def _add_records(
        self, feed: Feed, connection: sa.Connection, records: Sequence[Record], tally: Tally
    ) -> None:
        now = self._time.now()
        samples = [read_record(feed, key, row, now, arrived) for key, row, arrived in records]
        add_samples(connection, samples, feed, self._origin, now, tally)

    def _read_lists(self) -> None:
        behind, self._lists_behind = self._lists_behind, []
        with noting_stoppage(self._store, "lists"):
            self._lists_behind = self._read_each(behind, self._read_captures)
            if not self._lists_behind and self._notices_due():
                self._read_each(self._origin.layout.notice_lists, self._read_notices)
            problem = self._failure(CameraList, NoticeList)
            self._report(list_problem=problem, lists_behind=bool(self._lists_behind))

    def _notices_due(self) -> bool:
        """Also twice after a new frame, since the rig writes its notices a little after its lists."""
        if self.tally.frames != self._frames_noticed or self._failures[NoticeList]:
            self._frames_noticed = self.tally.frames
            self._last_done.pop("notices", None)
            return True
        return self._due("notices", NOTICES_SECONDS)

    def _read_notices(self, notice_list: NoticeList) -> bool:
        read_notice_list(self._store, self._source.tree, notice_list, self._origin, self._time.now())
        return False

    def _read_captures(self, camera_list: CameraList) -> bool:
        def add(connection: sa.Connection, records: Sequence[Record], tally: Tally) -> None:
            rows = [(key, row) for key, row, _ in records]
            add_captures(connection, rows, camera_list, self._origin, self._time.now(), tally)

        feed = Feed(path=camera_list.path, shape="list", device="camera", interval_seconds=CAMERA_SECONDS)
        return self._read_list(feed, feed.path, add)

    def _fetch_photos(self) -> bool:
        wanted = wanted_photos(self._store, self._time.now(), PHOTO_SLICE, self._origin.layout.cameras)
        if self._source.photos is None:
            self._report(photo_problem=NO_PHOTO_SOURCE if wanted else None)
            return False
        # What looks like an outage may be one photo's fault, so each that has failed goes to the back.
        self._refused = set() if self._refused >= set(wanted) else self._refused & set(wanted)
        deadline = monotonic() + PHOTO_SLICE_SECONDS
        for photo in sorted(wanted, key=self._refused.__contains__):
            crop = self._settings.for_device(photo.camera).crop
            try:
                self.tally.photos += fetch_photo(
                    self._store, self._source.photos, photo, crop, self._time.now()
                )
            except (SourceError, LeafwatchError) as error:
                self._refused.add(photo)
                self._report(photo_problem=str(error))
                return False
            if monotonic() > deadline:
                break
        self._report(photo_problem=None)
        return bool(wanted)
