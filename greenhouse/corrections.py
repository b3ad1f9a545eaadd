"""Puts history right after a wrong zone or setting. Nothing is doubled or lost, as the raw records stay."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from data_sources.clocks import resolve
from data_sources.records import Stamp
from greenhouse.sample_intake import Origin, derive_again
from greenhouse.store import Store
from greenhouse.store.schema import pictures, samples, sources
from greenhouse.store.statements import upsert


def follow_settings(store: Store, origin: Origin, now: int) -> int:
    """Reads what came from this origin again if its settings have changed. Returns the records moved."""
    read_as = " ".join([origin.zone.key, *sorted(origin.layout.inverted_relays)])
    with store.write() as connection:
        before = connection.scalar(sa.select(sources.c.read_as).where(sources.c.name == origin.name))
        upsert(connection, sources, name=origin.name, read_as=read_as)
        if before in (None, read_as):
            return 0
        own = samples.c.source == origin.name
        moved = _retime(connection, samples, own, origin, now)
        moved += _retime(connection, pictures, pictures.c.source == origin.name, origin, now)
        connection.execute(samples.update().where(own).values(zone=origin.zone.key))
        devices: Collection[str] = connection.scalars(sa.select(samples.c.device).where(own).distinct()).all()
        for device in devices:
            derive_again(connection, device, origin.layout)
    return moved


def _retime(connection: sa.Connection, table: sa.Table, which: Any, origin: Origin, now: int) -> int:
    seen = table.c.get("seen", sa.null())
    query = sa.select(table.c.device, table.c.key, table.c.time, table.c.stamp, table.c.arrived, seen).where(
        which
    )
    moves = []
    for device, key, time, *stamp in connection.execute(query):
        moment = resolve(Stamp(*stamp), origin.zone, now)
        if moment and moment.time != time:
            moves.append({"of_device": device, "of_key": key, "time": moment.time})
    if moves:
        same = (table.c.device == sa.bindparam("of_device")) & (table.c.key == sa.bindparam("of_key"))
        connection.execute(table.update().where(same), moves)
    return len(moves)
