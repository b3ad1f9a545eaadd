"""Follows a list by key, which needs no index and downloads each record once."""

import json
import re
import zlib
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from data_sources.clocks import parse_stamp
from data_sources.keys import children, key_order, push_id
from data_sources.layout import Feed, join
from data_sources.source import Tree
from data_sources.stamps import as_day, is_clock, standard_stamp

PAGE_SIZE = 1000
DAY = 86400
# What appears between two reads this close together has only just arrived.
WITNESS_SECONDS = 5 * 60
_PADDED_CLOCK = re.compile(r"\d\d(\D\d\d)+")


class Page(NamedTuple):
    records: dict[str, Any]
    cursor: str | None
    more: bool
    # When each record came, where watching the list is the only way to know.
    arrivals: dict[str, int] | None = None


def feed_page(tree: Tree, feed: Feed, cursor: str | None, now: int) -> Page:
    """The records after `cursor`, and where to go on from."""
    if feed.shape == "days":
        return _day_page(tree, feed, cursor, now)
    if feed.shape == "reused":
        return _changes(tree, feed.path, cursor, now)
    page = next_page(tree, feed.path, cursor, now)
    if cursor is None and page.more:
        # So that the present shows while the backlog is read.
        return page._replace(records=page.records | tree.last(feed.path, 3, None))
    return page


def next_page(tree: Tree, path: str, cursor: str | None, now: int) -> Page:
    rows = tree.first(path, PAGE_SIZE, cursor)
    more = len(rows) == PAGE_SIZE
    keys = sorted((key for key in rows if key != cursor), key=key_order)
    # A key typed by hand, or from a wild clock, sorts after those to come: a cursor on it would hide them.
    settled = next((key for key in reversed(keys) if _in_sequence(key, now)), None)
    return Page({key: rows[key] for key in keys}, settled or (keys[-1] if more else cursor), more)


def newest(tree: Tree, path: str, now: int) -> dict[str, Any]:
    """The latest record of a push list under its key, or nothing."""
    return tree.last(path, 1, push_id(now + DAY))


def checksum(value: Any) -> int:
    return zlib.crc32(json.dumps(value, sort_keys=True).encode())


def _in_sequence(key: str, now: int) -> bool:
    if written := parse_stamp(standard_stamp(key) or ""):
        return written.replace(tzinfo=UTC).timestamp() <= now + DAY
    return is_clock(key) or key_order(key) <= key_order(push_id(now + DAY))


def _day_page(tree: Tree, feed: Feed, cursor: str | None, now: int) -> Page:
    """The rest of the cursor's day, or else the start of the next. The cursor is the day and a key in it."""
    day, _, key = (cursor or "").rpartition("/")
    records: dict[str, Any] = {}
    if day:
        path = join(feed.path, day)
        page = next_page(tree, path, key or None, now)
        rows, key = page.records, page.cursor or ""
        if any(is_clock(each) and not _PADDED_CLOCK.fullmatch(each) for each in rows):
            # Without their zeros, or with AM and PM, times of day do not sort in order.
            rows, key = children(tree.get(path)), ""
        records = {join(day, each): row for each, row in rows.items()}
        if page.more and key:
            return Page(records, f"{day}/{key}", True)
    following = _next_day(tree, feed, as_day(day, feed.day_first) or date.min, now)
    if following:
        return Page(records, f"{following}/", True)
    return Page(records, f"{day}/{key}" if day else None, False)


def _next_day(tree: Tree, feed: Feed, after: date, now: int) -> str | None:
    keys = [""]
    for level in range(feed.date_levels):
        keys = [join(key, each) for key in keys for each in children(tree.outline(join(feed.path, key)))]
        if level < feed.date_levels - 1:
            # A year, or a year and a month.
            numbered = {key: key.split("/") for key in keys if key.replace("/", "").isdecimal()}
            start = [after.year, after.month][: level + 1]
            keys = [key for key, parts in numbered.items() if list(map(int, parts)) >= start]
    tomorrow = datetime.fromtimestamp(now + DAY, UTC).date()
    days = [(day, key) for key in keys if (day := as_day(key, feed.day_first)) and after < day <= tomorrow]
    return min(days)[1] if days else None


def _changes(tree: Tree, path: str, cursor: str | None, now: int) -> Page:
    """What differs from the last read, of which the cursor holds the time and each record's checksum."""
    read_at, before = json.loads(cursor or "[null, {}]")
    ends = tree.first(path, PAGE_SIZE)
    rows = dict(ends)
    if len(ends) == PAGE_SIZE:
        # Keys start again from the bottom, or go on at the top.
        ends |= tree.last(path, PAGE_SIZE, None)
        page = rows
        while cursor is None and len(page) == PAGE_SIZE:
            page = tree.first(path, PAGE_SIZE, max(page, key=key_order))
            rows = rows | page
        rows |= ends
    marks = {key: checksum(row) for key, row in ends.items()}
    changed = sorted((key for key in rows if before.get(key, -1) != marks.get(key)), key=_counted)
    arrivals = {}
    if changed and read_at is not None and 0 <= now - read_at <= WITNESS_SECONDS:
        # Where an array has moved up, all but its last record are old ones in new places.
        fresh = changed[-1:] if sum(key in before for key in changed) > 1 else changed
        step = (now - read_at) / len(fresh)
        arrivals = {key: now - round(step * back) for back, key in enumerate(reversed(fresh))}
        changed = [key for key in changed if key in arrivals or isinstance(rows[key], dict)]
    return Page({key: rows[key] for key in changed}, json.dumps([now, marks]), False, arrivals)


def _counted(key: str) -> tuple[int, str]:
    """Puts Data9 before Data10."""
    return len(key), key
