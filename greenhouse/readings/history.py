"""A channel's past over any range, at a cost that does not grow with the range. Ranges are inclusive."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

import sqlalchemy as sa

from greenhouse.readings.devices import Channel
from greenhouse.readings.rollups import WIDTHS, Bucket, good_readings, merge, stored_buckets, summarise, widen
from greenhouse.store import Store
from greenhouse.times import DAY, HOUR, from_seconds, to_seconds

MAX_POINTS = 2000
# A bucket draws its low, its high and perhaps a break.
POINTS_A_BUCKET = 3

Points = Sequence[tuple[int, float | None]]


@dataclass(frozen=True)
class Line:
    """Points in time order. A value of None breaks the line at a gap."""

    times: list[datetime]
    values: list[float | None]


@dataclass(frozen=True)
class Ranges:
    """A point in each line for every stretch of `hours`. Lows and highs are real readings."""

    low: Line
    mean: Line
    high: Line
    hours: int


@dataclass(frozen=True)
class Summary:
    low: float
    mean: float
    high: float
    count: int


@dataclass(frozen=True)
class Span:
    """A time in which a relay's state is known."""

    start: datetime
    end: datetime
    # The share of its readings that were on. Between 0 and 1 only where a long range blurs short runs.
    on_share: float

    @property
    def on(self) -> bool:
        """On at least once."""
        return self.on_share > 0


def line(
    store: Store, channel: Channel, start: datetime, end: datetime, max_points: int = MAX_POINTS
) -> Line:
    """Real readings only. Where there are too many, each stretch keeps its lowest and its highest."""
    return _line(*_buckets(store, channel, start, end, max_points), channel.hold.total_seconds())


def thinned(points: Sequence[tuple[int, float]], hold: float, max_points: int = MAX_POINTS) -> Line:
    """The same for values that are worked out rather than stored."""
    width = _width(points[0][0], points[-1][0], max_points) if 2 * len(points) > max_points else 1
    return _line(summarise(points, width), width, hold)


def daily_ranges(store: Store, channel: Channel, start: datetime, end: datetime) -> Ranges:
    """By 24 hours, or by several days where there are too many. A mean stands midway in its stretch."""
    first, last = _reported(channel, start, end)
    width, hold = math.ceil(_width(first, last, MAX_POINTS) / DAY) * DAY, channel.hold.total_seconds()
    with store.read() as connection:
        buckets = widen(_covering(connection, channel.id, first, last, DAY), width)

    def mean(bucket: Bucket) -> Points:
        # The mean of a morning alone would look like a sudden change.
        stretch = bucket.first_time // width * width
        cut_short = stretch + hold < first or last < stretch + width - hold
        middle = (bucket.first_time + bucket.last_time) // 2
        return [(middle, None if cut_short and len(buckets) > 2 else bucket.total / bucket.size)]

    drawn = partial(_line, buckets, width, hold)
    return Ranges(
        drawn(lambda bucket: [(bucket.low_time, bucket.low)]),
        drawn(mean),
        drawn(lambda bucket: [(bucket.high_time, bucket.high)]),
        width // HOUR,
    )


def _extremes(bucket: Bucket) -> Points:
    return sorted({(bucket.low_time, bucket.low), (bucket.high_time, bucket.high)})


def _line(
    buckets: Sequence[Bucket], width: int, hold: float, points_of: Callable[[Bucket], Points] = _extremes
) -> Line:
    # A gap narrower than a bucket is too small to see.
    longest_step = max(hold, width)
    points: list[tuple[int, float | None]] = []
    previous = None
    for bucket in buckets:
        if previous and bucket.first_time - previous.last_time > longest_step:
            points.append((previous.last_time + 1, None))
        points += points_of(bucket)
        previous = bucket
    return Line([from_seconds(time) for time, _ in points], [value for _, value in points])


def summary(store: Store, channel: Channel, start: datetime, end: datetime) -> Summary | None:
    """Exact figures over the good readings, each counted once. None if there are none."""
    with store.read() as connection:
        buckets = _covering(connection, channel.id, to_seconds(start), to_seconds(end), WIDTHS[-1])
    if not buckets:
        return None
    whole = merge(buckets)
    return Summary(whole.low, whole.total / whole.size, whole.high, whole.size)


def relay_spans(store: Store, channel: Channel, start: datetime, end: datetime) -> list[Span]:
    """When a relay was on and when off. Time that no span covers is unknown."""
    buckets, width = _buckets(store, channel, start, end, MAX_POINTS)
    hold = int(channel.hold.total_seconds())
    runs: list[tuple[int, int, float]] = []
    for index, bucket in enumerate(buckets):
        following = buckets[index + 1].first_time if index + 1 < len(buckets) else None
        if following is not None and following - bucket.last_time <= max(hold, width):
            until = following
        else:
            until = min(bucket.last_time + hold, to_seconds(end))
        on = bucket.total / bucket.size
        if runs and runs[-1][1:] == (bucket.first_time, on):
            runs[-1] = (runs[-1][0], until, on)
        else:
            runs.append((bucket.first_time, until, on))
    return [Span(from_seconds(since), from_seconds(until), on) for since, until, on in runs]


def _buckets(
    store: Store, channel: Channel, start: datetime, end: datetime, max_points: int
) -> tuple[list[Bucket], int]:
    """The range in buckets that draw at most `max_points`, and their width in seconds."""
    first, last = _reported(channel, start, end)
    width = _width(first, last, max_points)
    # A stored summary up to three times too coarse still draws well, and reads far fewer rows.
    levels = tuple(level for level in WIDTHS if level <= 3 * width)
    with store.read() as connection:
        if not levels:
            points = good_readings(connection, channel.id, first, last)
            if 2 * len(points) <= max_points:
                width = 1
            return summarise(points, width), width
        width = math.ceil(width / levels[-1]) * levels[-1]
        return widen(_covering(connection, channel.id, first, last, levels[-1]), width), width


def _reported(channel: Channel, start: datetime, end: datetime) -> tuple[int, int]:
    return to_seconds(max(start, channel.first_report)), to_seconds(min(end, channel.last_report))


def _width(first: int, last: int, max_points: int) -> int:
    return max(1, math.ceil((last - first) / max(1, max_points // POINTS_A_BUCKET - 1)))


def _covering(connection: sa.Connection, series_id: int, start: int, end: int, width: int) -> list[Bucket]:
    """Buckets that hold exactly the readings in the range: whole stored ones, and the ragged ends."""
    inner_start, inner_end = math.ceil(start / width) * width, (end + 1) // width * width
    if inner_start >= inner_end:
        return summarise(good_readings(connection, series_id, start, end), width)
    return [
        *summarise(good_readings(connection, series_id, start, inner_start - 1), width),
        *stored_buckets(connection, series_id, width, inner_start, inner_end - 1),
        *summarise(good_readings(connection, series_id, inner_end, end), width),
    ]
