"""Takes the next page of a list into the store. The cursor never gets ahead of the records."""

from collections.abc import Callable, Sequence
from typing import Any

import sqlalchemy as sa

from data_sources.layout import Feed
from data_sources.paging import feed_page, look_back
from data_sources.source import Source
from greenhouse.cursors import load_cursor, save_cursor
from greenhouse.record_storing import set_aside, store_records
from greenhouse.sample_intake import Tally
from greenhouse.store import Store
from greenhouse.times import HOUR
from greenhouse.true_time import TrueTime

LOOK_BACK_SECONDS = 12 * HOUR

# A key, what is under it, and when it arrived if only watching could tell.
Record = tuple[str, Any, int | None]


def follow_list(
    store: Store,
    source: Source,
    feed: Feed,
    cursor_name: str,
    time: TrueTime,
    tally: Tally,
    add: Callable[[sa.Connection, Sequence[Record], Tally], None],
) -> bool:
    """Returns whether more is waiting."""
    looking_back = f"#looked back {cursor_name}"
    with store.read() as connection:
        cursor = load_cursor(connection, source.name, cursor_name)
        looked_back = load_cursor(connection, source.name, looking_back)
    page = feed_page(source.tree, feed, cursor, time.now())
    if time.check():
        page = feed_page(source.tree, feed, cursor, time.now())
    now = time.now()
    moves: dict[str, str | None] = {}
    if page.cursor and feed.shape != "reused" and not page.more:
        due = looked_back is not None and abs(now - int(looked_back)) >= LOOK_BACK_SECONDS
        if due:
            earlier = look_back(source.tree, feed, page.cursor, now)
            page = earlier._replace(records=earlier.records | page.records, passed_over=page.passed_over)
        if due or looked_back is None:
            moves[looking_back] = str(now)
    if page.cursor != cursor:
        moves[cursor_name] = page.cursor
    records = [(key, row, (page.arrivals or {}).get(key)) for key, row in page.records.items()]

    def add_and_move(connection: sa.Connection, some: Sequence[Record], added: Tally) -> None:
        add(connection, some, added)
        if len(some) == len(records):
            _save(connection, source, moves)

    if page.passed_over:
        set_aside(store, page.passed_over, tally)
    if (records or moves) and not store_records(store, feed.path, records, add_and_move, tally):
        with store.write() as connection:
            _save(connection, source, moves)
    return page.more


def _save(connection: sa.Connection, source: Source, cursors: dict[str, str | None]) -> None:
    for name, cursor in cursors.items():
        save_cursor(connection, source.name, name, cursor)
