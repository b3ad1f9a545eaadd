"""Follows a list by key, which needs no index and downloads each record once."""

import json
import re
import zlib
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

from data_sources.clocks import MAX_AHEAD, parse_stamp
from data_sources.keys import children, key_after, key_order, push_id, push_time
from data_sources.layout import Feed, join
from data_sources.source import TooLargeError, Tree
from data_sources.stamps import as_day, is_clock, standard_stamp, unprefixed
from data_sources.values import as_text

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
    # The path of a record that was too large to read.
    passed_over: str | None = None


def feed_page(tree: Tree, feed: Feed, cursor: str | None, now: int, glance: int | None = None) -> Page:
    """The records after `cursor`, and where to go on from.

    A `glance` reads at most that many. It seeks no later day, and stops at keys that are out of sequence.
    """
    if feed.shape == "days":
        return _day_page(tree, feed, cursor, now, glance)
    if feed.shape == "reused":
        return _changes(tree, feed.path, cursor, now)
    page = next_page(tree, feed.path, cursor, now, glance)
    if cursor is None and page.more:
        # So that the present shows while the backlog is read.
        with suppress(TooLargeError):
            return page._replace(records=page.records | tree.last(feed.path, 3, None))
    return page


def next_page(tree: Tree, path: str, cursor: str | None, now: int, glance: int | None = None) -> Page:
    if cursor is not None and _is_ahead(unprefixed(cursor), now):
        # A wrong clock left it there, and nobody knows how much it has hidden since.
        cursor = None
    rows, more, passed_over = _rows_after(tree, path, cursor, min(glance or PAGE_SIZE, PAGE_SIZE))
    keys = sorted(rows, key=key_order)
    # A key typed by hand, or from a wild clock, sorts after those to come: a cursor on it would hide them.
    usable = [key for key in reversed(keys) if as_text(key, len(key)) == key]
    known = cursor or next(iter(keys), "")
    prefix = known.removesuffix(unprefixed(known))
    settled = next((key for key in usable if _in_sequence(key.removeprefix(prefix), now)), None)
    if glance:
        more = more and settled == keys[-1]
    elif settled is None and more:
        settled = next((key for key in usable if not _is_ahead(unprefixed(key), now)), None)
    records = {} if passed_over else {key: rows[key] for key in keys}
    return Page(records, settled or cursor, more and settled is not None, passed_over=passed_over)


def look_back(tree: Tree, feed: Feed, cursor: str, now: int) -> Page:
    """The last day or so again, since a writer whose clock was set back puts records behind the cursor."""
    if feed.shape == "days":
        day = as_day(cursor.rpartition("/")[0], feed.day_first)
        earlier = day and _next_day(tree, feed, day - timedelta(days=2), now)
        return Page({}, f"{earlier}/" if earlier else cursor, True)
    with suppress(TooLargeError):
        return Page(
            tree.last(feed.path, min(DAY // feed.interval_seconds + 1, PAGE_SIZE), cursor), cursor, True
        )
    return Page({}, cursor, True)


def _rows_after(
    tree: Tree, path: str, cursor: str | None, size: int
) -> tuple[dict[str, Any], bool, str | None]:
    """As many as fit in a reply, whether more may follow, and the path of one that does not fit alone."""
    start = None if cursor is None else key_after(cursor)
    while size:
        with suppress(TooLargeError):
            rows = tree.first(path, size, start)
            return rows, len(rows) == size, None
        size //= 10
    keys = (key for key in children(tree.outline(path)) if not start or key_order(key) >= key_order(start))
    key = min(keys, key=key_order, default=None)
    if key is None:
        return {}, False, None
    with suppress(TooLargeError):
        return {key: tree.get(join(path, key))}, True, None
    return {key: None}, True, join(path, key)


def newest(tree: Tree, path: str, now: int) -> dict[str, Any]:
    """The latest record of a push list under its key, or nothing."""
    return tree.last(path, 1, push_id(now + MAX_AHEAD))


def checksum(value: Any) -> int:
    return zlib.crc32(json.dumps(value, sort_keys=True).encode())


def _is_ahead(key: str, now: int) -> bool:
    """Whether the key is a time that has not come."""
    if written := parse_stamp(standard_stamp(key) or ""):
        # It may be in any zone.
        return written.replace(tzinfo=UTC).timestamp() > now + DAY
    return (push_time(key) or 0) > now + MAX_AHEAD


def _in_sequence(key: str, now: int) -> bool:
    expected = standard_stamp(key) or is_clock(key) or key_order(key) <= key_order(push_id(now + DAY))
    return bool(expected) and not _is_ahead(key, now)


def _day_page(tree: Tree, feed: Feed, cursor: str | None, now: int, glance: int | None) -> Page:
    """The rest of the cursor's day, or else the start of the next. The cursor is the day and a key in it."""
    day, _, key = (cursor or "").rpartition("/")
    if (as_day(day, feed.day_first) or date.min) > _tomorrow(now):
        day = key = ""
    records: dict[str, Any] = {}
    if day:
        path = join(feed.path, day)
        page = next_page(tree, path, key or None, now, glance)
        rows, key = page.records, page.cursor or ""
        if any(is_clock(each) and not _PADDED_CLOCK.fullmatch(each) for each in rows):
            # Without their zeros, or with AM and PM, times of day do not sort in order.
            rows, key = children(tree.get(path)), ""
        records = {join(day, each): row for each, row in rows.items()}
        if page.more and key:
            return Page(records, f"{day}/{key}", True, passed_over=page.passed_over)
    if not glance and (following := _next_day(tree, feed, as_day(day, feed.day_first) or date.min, now)):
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
    tomorrow = _tomorrow(now)
    days = [(day, key) for key in keys if (day := as_day(key, feed.day_first)) and after < day <= tomorrow]
    return min(days)[1] if days else None


def _tomorrow(now: int) -> date:
    return datetime.fromtimestamp(now + DAY, UTC).date()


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
