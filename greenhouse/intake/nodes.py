"""Tells news from leftovers in nodes that are overwritten. A dead rig's node stays there for ever."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import sqlalchemy as sa

from data_sources.clocks import MAX_DELAY, resolve
from data_sources.layout import Feed
from data_sources.paging import checksum
from data_sources.records import Sample, Stamp
from greenhouse.intake.samples import BATCH, SEPARATOR, Origin, record_key
from greenhouse.readings.devices import INTERVALS_HELD
from greenhouse.store import schema
from greenhouse.store.cursors import load_cursor, save_cursor
from greenhouse.store.schema import devices, series


def news_of(connection: sa.Connection, samples: Iterable[Sample], feed: Feed, origin: Origin) -> list[Sample]:
    """Those that have changed, and those that a live device's other reports vouch for."""
    news = []
    # For each node: the checksum that it last had, and when it was last taken.
    before: dict[str, list[Any]] = {}
    after: dict[str, list[Any]] = {}
    dated_elsewhere = not feed.time and any(
        other.device == feed.device and (other.time or other.shape in ("list", "days"))
        for other in origin.layout.readings
    )
    for sample in samples:
        place = f"latest {sample.place}"
        if place not in before:
            before[place] = json.loads(load_cursor(connection, origin.name, place) or "[null, 0]")
        last_mark, taken = after.get(place, before[place])
        # A set-point that someone changes is no sign of life.
        mark = checksum({name: value for name, value in sample.fields.items() if name not in feed.ignore})
        if mark != last_mark and not (last_mark is None and dated_elsewhere):
            news.append(sample)
            taken = sample.stamp.seen
        elif not feed.time and (alive := _last_sign_of_life(connection, sample)) > taken:
            news.append(sample._replace(stamp=Stamp(None, seen=alive)))
            taken = alive
        after[place] = [mark, taken]
    for place, state in after.items():
        if state != before[place]:
            save_cursor(connection, origin.name, place, json.dumps(state))
    return [
        each
        for start in range(0, len(news), BATCH)
        for each in _told_apart(connection, news[start : start + BATCH], origin)
    ]


def _told_apart(connection: sa.Connection, news: list[Sample], origin: Origin) -> Iterator[Sample]:
    """A clock that is set back repeats its stamps. A repeat is known by its arrival instead."""
    keyed = []
    for sample in news:
        stamp = sample.stamp
        moment = resolve(stamp, origin.zone_of(sample.device), stamp.arrived) if stamp.arrived else None
        key = SEPARATOR.join([sample.place, "", record_key(stamp, moment) or ""])
        keyed.append((sample, stamp.arrived, (sample.device, key)))
    stored = schema.samples.c
    earlier = sa.select(stored.device, stored.key, stored.time, stored.seen).where(
        stored.device.in_({sample.device for sample in news}),
        stored.key.in_({key for _, _, (_, key) in keyed}),
    )
    # One from an export was never seen, but was there to be seen within minutes of its time.
    last_possible = {
        (row.device, row.key): row.seen or (row.time or 0) + MAX_DELAY for row in connection.execute(earlier)
    }
    for sample, arrived, identity in keyed:
        if arrived and arrived > last_possible.setdefault(identity, arrived):
            yield sample._replace(stamp=sample.stamp._replace(text=None))
        else:
            yield sample


def _last_sign_of_life(connection: sa.Connection, sample: Sample) -> int:
    """The time of the device's latest reading if that still speaks for the present, or else 0."""
    fresh = series.c.last_time + INTERVALS_HELD * devices.c.interval_seconds >= sample.stamp.seen
    latest = sa.select(sa.func.max(series.c.last_time)).join_from(series, devices)
    return connection.scalar(latest.where(series.c.device == sample.device, fresh)) or 0
