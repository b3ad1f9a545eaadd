"""Puts history right after a wrong zone or mapping. Nothing is doubled or lost, as the raw records stay."""

import json
from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from data_sources.clocks import resolve
from data_sources.layout import Feed, Layout
from data_sources.reader import device_of, read_record, written_time
from data_sources.records import Stamp
from greenhouse.alerting.records import recheck_soon
from greenhouse.intake.held_readings import restore_imported
from greenhouse.intake.samples import BATCH, SEPARATOR, Origin, Tally, add_readings
from greenhouse.store import Store, schema
from greenhouse.store.care_schema import alerts
from greenhouse.store.schema import pictures, samples, series, sources
from greenhouse.store.statements import upsert

# What `sources.read_as` holds: the zone of each device and under "" of the rest, and the feeds.
_READ_AS = TypeAdapter(tuple[dict[str, str], tuple[Feed, ...]])


def follow_settings(store: Store, origin: Origin, now: int) -> int:
    """Reads what came from this origin again if its zone or mapping has changed. Gives the records moved."""
    zones = {"": origin.zone.key} | {device: zone.key for device, zone in origin.own_zones.items()}
    feeds = origin.layout.readings
    with store.write() as connection:
        stored = connection.scalar(sa.select(sources.c.read_as).where(sources.c.name == origin.name))
        upsert(connection, sources, name=origin.name, read_as=_READ_AS.dump_json((zones, feeds)).decode())
        if stored is None:
            return 0
        old_zones, old_feeds = _READ_AS.validate_json(stored)
        now = max(now, _latest_time(connection))
        differing = [feed for feed in (*old_feeds, *feeds) if (feed in old_feeds) != (feed in feeds)]
        changed = Layout(readings=(*old_feeds, *feeds) if zones != old_zones else tuple(differing))
        moved = _retime_frames(connection, origin, now) if zones != old_zones else 0
        if changed.readings:
            moved += _read_again(connection, origin, changed, now)
    return moved


def _latest_time(connection: sa.Connection) -> int:
    """Under a clock that is behind this, what is stored would seem to lie in the future and lose its time."""
    latest = (
        sa.select(sa.func.max(samples.c.time)),
        sa.select(sa.func.max(pictures.c.time)).filter_by(kind="frame"),
    )
    return max(connection.scalar(query) or 0 for query in latest)


def _read_again(connection: sa.Connection, origin: Origin, changed: Layout, now: int) -> int:
    """Gives each sample from these feeds its device and its time anew."""
    touched, updates, moved = set(), [], 0
    for row in connection.execute(samples.select().where(samples.c.source == origin.name)):
        place, key, _ = row.key.split(SEPARATOR, 2)
        if changed.feed_at(place) is None:
            continue
        touched.add(row.device)
        if (feed := origin.layout.feed_at(place)) is None:
            continue
        fields = json.loads(row.fields)
        device = device_of(feed, place, fields)
        if feed.shape == "latest":
            stamp = Stamp(written_time(fields, feed), row.arrived, row.seen)
        else:
            stamp = read_record(feed, key, fields, now, row.arrived).stamp
        zone = origin.zone_of(device)
        moment = resolve(stamp, zone, now)
        new = {"device": device, "stamp": stamp.text, "arrived": stamp.arrived, "zone": zone.key}
        new["time"] = moment.time if moment else None
        touched.add(device)
        moved += new["time"] != row.time
        if any(getattr(row, column) != value for column, value in new.items()):
            updates.append({"of_device": row.device, "of_key": row.key, **new})
    if updates:
        twin = samples.alias()
        # The device that it is to join may have had the same record from an export.
        doubled = sa.exists().where(
            twin.c.device == sa.bindparam("to_device"), twin.c.key == sa.bindparam("of_key")
        )
        leaving = [
            each | {"to_device": each["device"]} for each in updates if each["device"] != each["of_device"]
        ]
        if leaving:
            names = ("of_device", "of_key", "to_device")
            connection.execute(
                samples.delete().where(_same_row(samples), doubled),
                [{n: each[n] for n in names} for each in leaving],
            )
        connection.execute(samples.update().where(_same_row(samples)), updates)
    for device in sorted(touched):
        derive_again(connection, device)
    recheck_soon(connection)
    return moved


def derive_again(connection: sa.Connection, device: str) -> None:
    """Replaces a device's readings with what its samples now mean, each under its own source's mapping."""
    own = series.c.device == device
    for table in (schema.rollups, schema.readings):
        connection.execute(table.delete().where(table.c.series_id.in_(sa.select(series.c.id).where(own))))
    emptied = dict.fromkeys(("first_time", "last_time", "good_time", "good_value"))
    connection.execute(series.update().where(own).values(emptied))
    mapped = connection.execute(sa.select(sources.c.name, sources.c.read_as).where(sources.c.read_as != ""))
    layouts = {name: Layout(readings=_READ_AS.validate_json(read_as)[1]) for name, read_as in mapped}
    dated = sa.select(*samples.c["source", "key", "time", "fields"]).where(
        samples.c.device == device, samples.c.time.is_not(None)
    )
    intervals = []
    for rows in connection.execute(dated.order_by(samples.c.time, samples.c.key)).partitions(BATCH):
        by_place = defaultdict(list)
        for source, key, time, fields in rows:
            by_place[source, key.partition(SEPARATOR)[0]].append((time, json.loads(fields)))
        for (source, place), records in by_place.items():
            if feed := layouts[source].feed_at(place):
                add_readings(connection, device, records, feed, Tally())
                intervals.append(feed.interval_seconds)
    if intervals:
        this = schema.devices.c.key == device
        connection.execute(schema.devices.update().where(this).values(interval_seconds=max(intervals)))
    restore_imported(connection, device)
    connection.execute(series.delete().where(own, series.c.last_time.is_(None)))
    # Nothing would ever clear the alerts of a sensor or a device that is gone.
    left = connection.scalars(sa.select(series.c.sensor).where(own)).all()
    gone = alerts.c.sensor.not_in(left) if left else sa.true()
    connection.execute(alerts.delete().where(alerts.c.device == device, gone))


def _retime_frames(connection: sa.Connection, origin: Origin, now: int) -> int:
    query = sa.select(*pictures.c["device", "key", "time", "stamp", "arrived"])
    moves = []
    for device, key, time, *stamp in connection.execute(query.where(pictures.c.source == origin.name)):
        moment = resolve(Stamp(*stamp), origin.zone_of(device), now)
        if moment and moment.time != time:
            moves.append({"of_device": device, "of_key": key, "time": moment.time})
    if moves:
        connection.execute(pictures.update().where(_same_row(pictures)), moves)
    return len(moves)


def _same_row(table: sa.Table) -> Any:
    return (table.c.device == sa.bindparam("of_device")) & (table.c.key == sa.bindparam("of_key"))
