"""Where a feed's time comes from, how far to believe it, and how often it reports."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, tzinfo
from itertools import pairwise, permutations
from statistics import median
from typing import Any, NamedTuple

from data_sources.clocks import MAX_AHEAD, MAX_DELAY, ZONE_STEP, parse_stamp, resolve
from data_sources.keys import push_time
from data_sources.layout import Feed
from data_sources.reader import is_plausible, joined_time, read_record
from data_sources.stamps import is_clock, is_day, standard_stamp
from greenhouse.discovery import vocabulary as v
from greenhouse.discovery.vocabulary import words_of
from greenhouse.times import HOUR

SHORTEST_INTERVAL, LONGEST_INTERVAL = 120, 24 * HOUR
ENOUGH_RECORDS = 100
WIDEST_OFFSET = 14 * HOUR + MAX_DELAY
_ALSO_IN_TIME_NAMES = v.FILLER | {"ms", "utc", "local", "iso", "server", "formatted", "t", "str", "epoch"}

Records = dict[str, dict[str, Any]]


class Timing(NamedTuple):
    # With its order of day and month, its clock and its interval.
    feed: Feed
    latest: int | None
    doubts: list[str]


def time_fields(records: Sequence[dict[str, Any]], now: int) -> tuple[str, ...]:
    """The fields that date these records: one that says it all, a date with a time of day, or its parts."""
    names = sorted({name for record in records for name in record if _may_be_time(name)})
    names.sort(key=lambda name: name.count("/"))
    texts = {name: [r[name] for r in records if isinstance(r.get(name), str)][:20] for name in names}
    days = [name for name in names if any(map(is_day, texts[name]))]
    clocks = [name for name in names if any(map(is_clock, texts[name]))]
    by_word = {words_of(name)[-1]: name for name in names}
    parts = tuple(by_word[part] for part in v.TIME_PARTS if part in by_word)
    choices = [
        *((name,) for name in names),
        *(pair for pair in permutations(names, 2) if pair[0] in days and pair[1] in clocks),
        *([parts] if len(parts) >= len(v.TIME_PARTS) - 1 else []),
    ]
    some = records[:: len(records) // ENOUGH_RECORDS + 1]

    def dated(choice: tuple[str, ...]) -> int:
        written = filter(None, (joined_time(record, choice) for record in some))
        return sum(any(is_plausible(standard_stamp(t, o), now) for o in (True, False)) for t in written)

    best = max(choices, key=dated, default=())
    # An uptime in milliseconds passes for a date after a fortnight, so a few are not enough.
    return best if best and 3 * dated(best) >= len(some) else ()


def _may_be_time(path: str) -> bool:
    """Not `lastWatered` or `pump/time`, which date something else."""
    words = {word for segment in path.split("/") for word in words_of(segment)}
    named = words & (v.TIME | {"t", *v.TIME_PARTS}) or path.lower() == "data"
    return bool(named) and words <= v.TIME | _ALSO_IN_TIME_NAMES | {*v.TIME_PARTS, "meta", "info", "system"}


def with_timing(feed: Feed, records: Records, zone: tzinfo, now: int) -> Timing:
    notes = []
    some = dict(list(records.items())[:: -(len(records) // ENOUGH_RECORDS + 1)])
    feed = _with_day_order(feed, some, now)
    if feed.day_first is None and _stamps(feed, some, now) != _stamps(
        replace(feed, day_first=True), some, now
    ):
        notes.append(
            f"The dates in /{feed.path} may have the day or the month first, so they are not read; "
            "set day_first in the mapping."
        )
    feed, note = _with_clock(feed, _stamps(feed, some, now), zone, now)
    moments = (resolve(read_record(feed, *each, now).stamp, zone, now) for each in records.items())
    times = sorted({moment.time for moment in moments if moment})
    if feed.shape == "reused" and not times and not notes:
        notes.append(
            f"The records in /{feed.path} have no date, so only those that arrive while Leafwatch is "
            "recording are charted."
        )
    if len(times) > 1:
        usual = median(later - earlier for earlier, later in pairwise(times))
        interval = min(max(round(usual / 60) * 60, SHORTEST_INTERVAL), LONGEST_INTERVAL)
        feed = replace(feed, interval_seconds=interval)
    return Timing(feed, max(times, default=None), notes + ([note] if note else []))


def _stamps(feed: Feed, records: Records, now: int) -> list[tuple[str, int | None]]:
    """Each plausible stamp, with its record's arrival if that is known."""
    texts = {key: read_record(feed, key, record, now).stamp.text for key, record in records.items()}
    return [
        (text, push_time(key.rpartition("/")[2]))
        for key, text in texts.items()
        if text and is_plausible(text, now)
    ]


def _with_day_order(feed: Feed, records: Records, now: int) -> Feed:
    def fitting(day_first: bool | None) -> int:
        stamps = _stamps(replace(feed, day_first=day_first), records, now)
        # A node is written to now, if at all.
        witness = now if feed.shape == "latest" else None
        near = (abs(_as_utc(text) - (arrived or witness or 0)) < 24 * HOUR for text, arrived in stamps)
        return len(stamps) + sum(near)

    first, second = fitting(True), fitting(False)
    if first != second:
        return replace(feed, day_first=first > second)
    # On 04/04 the order makes no difference, but it will tomorrow.
    return feed


def _with_clock(
    feed: Feed, stamps: list[tuple[str, int | None]], zone: tzinfo, now: int
) -> tuple[Feed, str | None]:
    if not stamps:
        return feed, None
    text = max((text for text, _ in stamps), key=_as_utc)
    written = parse_stamp(text)
    assert written is not None
    offsets = [_as_utc(text) - arrived for text, arrived in stamps if arrived]
    if offsets:
        usual = median(offsets)
        steady = sum(abs(offset - usual) < MAX_DELAY for offset in offsets) >= 0.7 * len(offsets)
        offset = (usual + ZONE_STEP - MAX_AHEAD) // ZONE_STEP * ZONE_STEP
        if not steady or abs(usual) > WIDEST_OFFSET or (written.tzinfo and -MAX_DELAY < usual <= MAX_AHEAD):
            return replace(feed, clock="trusted"), None
        expected = zone.utcoffset(written.replace(tzinfo=None))
        note = None
        if expected is not None and abs(expected.total_seconds() - offset) > HOUR / 2:
            sign, (hours, seconds) = "-" if offset < 0 else "+", divmod(abs(int(offset)), HOUR)
            note = (
                f"The rig's clock keeps UTC{sign}{hours:02}:{seconds // 60:02}, not {zone} time. Its records "
                "are put right by their arrival; if the greenhouse is there too, change the time zone."
            )
        return replace(feed, clock="local" if written.tzinfo else "checked"), note
    if written.tzinfo is None or written.utcoffset():
        ahead = written.tzinfo is None and written.replace(tzinfo=zone).timestamp() > now + MAX_AHEAD
        return (
            feed,
            f"The rig's clock is ahead of {zone} time; name the zone that it keeps." if ahead else None,
        )
    delay = now - written.timestamp()
    if delay < -MAX_AHEAD or (delay > MAX_DELAY and _is_now(written.replace(tzinfo=zone).timestamp(), now)):
        return replace(feed, clock="local"), None
    if not text.endswith("Z") or _is_now(written.timestamp(), now):
        return feed, None
    if feed.time:
        return feed, (
            f"The times in /{feed.path} end in Z and are read as UTC. If the rig adds that to local time, "
            'set clock = "local" in the mapping.'
        )
    return replace(feed, clock="local"), (
        f"The keys of /{feed.path} end in Z, which clock libraries add to local time, so they are read as "
        f'{zone} time. If they really are UTC, set clock = "trusted" in the mapping.'
    )


def _is_now(time: float, now: int) -> bool:
    return -MAX_AHEAD <= now - time <= MAX_DELAY


def _as_utc(text: str) -> float:
    written = parse_stamp(text)
    assert written is not None
    return (written if written.tzinfo else written.replace(tzinfo=UTC)).timestamp()
