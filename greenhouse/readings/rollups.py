"""Hourly, six-hourly and daily summaries of each series, kept in step as its readings are added."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, repeat
from typing import Any, NamedTuple

import sqlalchemy as sa

from greenhouse.store.schema import readings, rollups, series
from greenhouse.store.statements import insert_new
from greenhouse.times import DAY

# Each is a whole number of the one before.
WIDTHS = (3600, 6 * 3600, DAY)
LONGEST_STRETCH = 100 * DAY

# A series' values by time. None is a fault.
Points = dict[int, float | None]

# Built once, since building a statement takes longer than running it.
_SERIES, _START, _END = (sa.bindparam(name, type_=sa.BigInteger) for name in ("series", "start", "end"))
_OWN = readings.c.series_id == _SERIES
_READINGS = sa.select(readings.c.time, readings.c.value).where(_OWN, readings.c.time.between(_START, _END))
_FORGET_BUCKETS = rollups.delete().where(
    rollups.c.series_id == _SERIES, rollups.c.width.in_(WIDTHS), rollups.c.first_time.between(_START, _END)
)
# Searching the readings for it would walk the whole history of a probe that never worked.
_GOOD_TIME = (
    sa.select(rollups.c.last_time)
    .where(rollups.c.series_id == _SERIES, rollups.c.width == DAY)
    .order_by(rollups.c.first_time.desc())
    .limit(1)
    .scalar_subquery()
)
_NOTE_LATEST = (
    series.update()
    .where(series.c.id == _SERIES)
    .values(
        first_time=sa.select(sa.func.min(readings.c.time)).where(_OWN).scalar_subquery(),
        last_time=sa.select(sa.func.max(readings.c.time)).where(_OWN).scalar_subquery(),
        good_time=_GOOD_TIME,
        good_value=sa.select(readings.c.value).where(_OWN, readings.c.time == _GOOD_TIME).scalar_subquery(),
    )
)


class Bucket(NamedTuple):
    """A run of good readings. The fields follow the columns of the rollups table."""

    first_time: int
    last_time: int
    low: float
    low_time: int
    high: float
    high_time: int
    total: float
    size: int


def good_readings(connection: sa.Connection, series_id: int, start: int, end: int) -> list[tuple[int, float]]:
    """Times and values from `start` to `end` inclusive, in order and without faults."""
    query = sa.select(readings.c.time, readings.c.value).order_by(readings.c.time)
    query = query.where(
        readings.c.series_id == series_id, readings.c.time.between(start, end), readings.c.value.is_not(None)
    )
    return [(time, value) for time, value in connection.execute(query).all()]


def stored_buckets(
    connection: sa.Connection, series_id: int, width: int, start: int, end: int
) -> list[Bucket]:
    """The buckets of this width that lie wholly within the range."""
    query = sa.select(*(rollups.c[name] for name in Bucket._fields)).order_by(rollups.c.first_time)
    query = query.where(
        rollups.c.series_id == series_id,
        rollups.c.width == width,
        rollups.c.first_time.between(start, end),
        rollups.c.last_time <= end,
    )
    return [Bucket(*row) for row in connection.execute(query).all()]


def summarise(points: Iterable[tuple[int, float]], width: int) -> list[Bucket]:
    """The points are in order of time."""
    by_time = dict(points)
    return _summarise(list(by_time), list(by_time.values()), width)


def _summarise(times: Sequence[int], values: Sequence[float], width: int) -> list[Bucket]:
    buckets, start = [], 0
    while start < len(times):
        end = bisect_left(times, (times[start] // width + 1) * width, start)
        some = values[start:end]
        low, high = min(some), max(some)
        low_time, high_time = times[start + some.index(low)], times[start + some.index(high)]
        buckets.append(
            Bucket(times[start], times[end - 1], low, low_time, high, high_time, sum(some), len(some))
        )
        start = end
    return buckets


def widen(buckets: Iterable[Bucket], width: int) -> list[Bucket]:
    return [merge(list(group)) for _, group in groupby(buckets, lambda bucket: bucket.first_time // width)]


def merge(buckets: Sequence[Bucket]) -> Bucket:
    firsts, lasts, lows, low_times, highs, high_times, totals, sizes = zip(*buckets, strict=True)
    low, high = min(lows), max(highs)
    low_time, high_time = low_times[lows.index(low)], high_times[highs.index(high)]
    return Bucket(firsts[0], lasts[-1], low, low_time, high, high_time, sum(totals), sum(sizes))


def add_points(connection: sa.Connection, series_id: int, points: Mapping[int, float | None]) -> Points:
    """Stores those at moments that have no reading. Gives the readings that the other moments have."""
    taken: Points = {}
    for times in _stretches(sorted(points)):
        days = _whole_days(series_id, times[0], times[-1])
        stored = _stored(connection, days)
        if known := {time: stored[time] for time in stored.keys() & times}:
            taken |= known
            times = [time for time in times if time not in known]
        if times:
            values = list(map(points.get, times))
            insert_new(connection, readings, list(zip(repeat(series_id), times, values)))
            stored.update(zip(times, values, strict=True))
            _sum_up(connection, days, stored)
    return taken


def _stretches(times: list[int]) -> Iterator[list[int]]:
    """So that a stray old reading beside new ones does not bring years of the series into memory."""
    start = 0
    while start < len(times):
        end = bisect_left(times, times[start] // DAY * DAY + LONGEST_STRETCH, start)
        yield times[start:end]
        start = end


def refresh(connection: sa.Connection, series_id: int, start: int, end: int) -> None:
    """Brings a series' summaries and latest state up to date after its readings in this range changed."""
    for first in range(start // DAY * DAY, end + 1, LONGEST_STRETCH):
        days = _whole_days(series_id, first, min(end, first + LONGEST_STRETCH - 1))
        _sum_up(connection, days, _stored(connection, days))


def _stored(connection: sa.Connection, days: dict[str, int]) -> Points:
    return dict(connection.execute(_READINGS, days).all())


def _whole_days(series_id: int, start: int, end: int) -> dict[str, int]:
    return {"series": series_id, "start": start // DAY * DAY, "end": end // DAY * DAY + DAY - 1}


def _sum_up(connection: sa.Connection, days: dict[str, int], points: Mapping[int, Any]) -> None:
    """`points` are all the readings of these days."""
    connection.execute(_FORGET_BUCKETS, days)
    times = sorted([time for time, value in points.items() if value is not None])
    buckets = _summarise(times, list(map(points.__getitem__, times)), WIDTHS[0])
    rows = [(days["series"], WIDTHS[0], *bucket) for bucket in buckets]
    for width in WIDTHS[1:]:
        buckets = widen(buckets, width)
        rows += [(days["series"], width, *bucket) for bucket in buckets]
    insert_new(connection, rollups, rows)
    connection.execute(_NOTE_LATEST, {"series": days["series"]})
