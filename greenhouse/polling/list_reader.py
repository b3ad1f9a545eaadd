"""Takes the next page of a list into the store. The cursor never gets ahead of the records."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from data_sources.layout import Feed
from data_sources.paging import feed_page, look_back
from data_sources.source import Source
from greenhouse.intake.batches import set_aside, store_records
from greenhouse.intake.samples import Tally
from greenhouse.polling.true_time import TrueTime
from greenhouse.store import Store
from greenhouse.store.cursors import load_cursor, save_cursor
from greenhouse.times import HOUR, MINUTE

LOOK_BACK_SECONDS = 12 * HOUR
# The records that a usual poll asks for.
GLANCE = 3
LATE_SECONDS = 30
LONGEST_SEARCH_GAP = 15 * MINUTE

# A key, what is under it, and when it arrived if only watching could tell.
Record = tuple[str, Any, int | None]
AddRecords = Callable[[sa.Connection, Sequence[Record], Tally], None]


class ListReader:
    """Glances at what follows the cursor, and searches further only at first and when a record is overdue.

    A search lists the days and reads every key that is out of sequence: too much traffic for every poll.
    """

    def __init__(self, store: Store, source: Source, feed: Feed, cursor_name: str, time: TrueTime) -> None:
        self._store = store
        self._source = source
        self._feed = feed
        self._cursor_name = cursor_name
        self._time = time
        # None during a search.
        self._glance: int | None = None
        self._news_at = self._searched_at = time.now()

    def read_page(self, add: AddRecords, tally: Tally) -> bool:
        """Returns whether more is waiting."""
        source, feed, looking_back = self._source, self._feed, f"#looked back {self._cursor_name}"
        with self._store.read() as connection:
            cursor = load_cursor(connection, source.name, self._cursor_name)
            looked_back = load_cursor(connection, source.name, looking_back)
        if self._is_overdue():
            self._glance = None
        page = feed_page(source.tree, feed, cursor, self._time.now(), self._glance)
        if self._time.check():
            page = feed_page(source.tree, feed, cursor, self._time.now(), self._glance)
        now = self._time.now()
        moves: dict[str, str | None] = {}
        if page.cursor and feed.shape != "reused" and not page.more:
            due = looked_back is not None and abs(now - int(looked_back)) >= LOOK_BACK_SECONDS
            if due:
                earlier = look_back(source.tree, feed, page.cursor, now)
                page = earlier._replace(records=earlier.records | page.records, passed_over=page.passed_over)
                self._glance = None
            if due or looked_back is None:
                moves[looking_back] = str(now)
        if page.cursor != cursor:
            moves[self._cursor_name] = page.cursor
        if page.passed_over:
            set_aside(self._store, page.passed_over, tally)
        before = replace(tally)
        records = [(key, row, (page.arrivals or {}).get(key)) for key, row in page.records.items()]
        self._save(records, moves, add, tally)
        if page.cursor != cursor or (tally.readings, tally.frames) != (before.readings, before.frames):
            self._news_at = now
        if self._glance is None:
            self._searched_at = now
        self._glance = self._glance and 4 * self._glance if page.more else GLANCE
        return page.more

    def _is_overdue(self) -> bool:
        """The longer the silence, the less often."""
        silence, unsearched = (abs(self._time.now() - time) for time in (self._news_at, self._searched_at))
        late = silence > self._feed.interval_seconds + LATE_SECONDS
        return late and unsearched >= min(silence / 4, LONGEST_SEARCH_GAP)

    def _save(
        self, records: list[Record], moves: dict[str, str | None], add: AddRecords, tally: Tally
    ) -> None:
        def move(connection: sa.Connection) -> None:
            for name, cursor in moves.items():
                save_cursor(connection, self._source.name, name, cursor)

        def add_and_move(connection: sa.Connection, some: Sequence[Record], added: Tally) -> None:
            add(connection, some, added)
            if len(some) == len(records):
                move(connection)

        if (records or moves) and not store_records(
            self._store, self._feed.path, records, add_and_move, tally
        ):
            with self._store.write() as connection:
                move(connection)
