"""Hourly, six-hourly and daily summaries of each series, kept in step with its readings."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import sqlalchemy as sa

from greenhouse.store.schema import readings, rollups, series
from greenhouse.store.statements import insert_new
from greenhouse.times import DAY

# Each is a whole number of the one before.
WIDTHS = (3600, 6 * 3600, DAY)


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
    buckets = []
    for _, group in groupby(points, lambda point: point[0] // width):
        times, values = zip(*group, strict=True)
        low, high = min(values), max(values)
        low_time, high_time = times[values.index(low)], times[values.index(high)]
        buckets.append(Bucket(times[0], times[-1], low, low_time, high, high_time, sum(values), len(values)))
    return buckets


def widen(buckets: Iterable[Bucket], width: int) -> list[Bucket]:
    return [merge(list(group)) for _, group in groupby(buckets, lambda bucket: bucket.first_time // width)]


def merge(buckets: Sequence[Bucket]) -> Bucket:
    lowest = min(buckets, key=lambda bucket: bucket.low)
    highest = max(buckets, key=lambda bucket: bucket.high)
    return Bucket(
        buckets[0].first_time,
        buckets[-1].last_time,
        lowest.low,
        lowest.low_time,
        highest.high,
        highest.high_time,
        sum(bucket.total for bucket in buckets),
        sum(bucket.size for bucket in buckets),
    )


def refresh(connection: sa.Connection, series_id: int, start: int, end: int) -> None:
    """Brings a series' summaries and latest state up to date after its readings in this range changed."""
    start, end = start // DAY * DAY, end // DAY * DAY + DAY - 1
    connection.execute(
        rollups.delete().where(
            rollups.c.series_id == series_id,
            rollups.c.width.in_(WIDTHS),
            rollups.c.first_time.between(start, end),
        )
    )
    buckets = summarise(good_readings(connection, series_id, start, end), WIDTHS[0])
    rows = [(series_id, WIDTHS[0], *bucket) for bucket in buckets]
    for width in WIDTHS[1:]:
        buckets = widen(buckets, width)
        rows += [(series_id, width, *bucket) for bucket in buckets]
    insert_new(connection, rollups, rows)

    own = readings.c.series_id == series_id
    # Searching the readings for it would walk the whole history of a probe that never worked.
    good_time = (
        sa.select(rollups.c.last_time)
        .where(rollups.c.series_id == series_id, rollups.c.width == DAY)
        .order_by(rollups.c.first_time.desc())
        .limit(1)
        .scalar_subquery()
    )
    connection.execute(
        series.update()
        .where(series.c.id == series_id)
        .values(
            first_time=sa.select(sa.func.min(readings.c.time)).where(own).scalar_subquery(),
            last_time=sa.select(sa.func.max(readings.c.time)).where(own).scalar_subquery(),
            good_time=good_time,
            good_value=sa.select(readings.c.value).where(own, readings.c.time == good_time).scalar_subquery(),
        )
    )
