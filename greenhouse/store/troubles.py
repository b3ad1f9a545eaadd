"""What has gone wrong in Leafwatch's own work without stopping it, kept where any page can find it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from weakref import WeakKeyDictionary

import sqlalchemy as sa

from data_sources.values import as_text
from greenhouse.errors import LeafwatchError
from greenhouse.store import Store
from greenhouse.store.fault_schema import troubles
from greenhouse.store.statements import upsert
from greenhouse.times import DAY, to_seconds, utc_now

SHOWN_FOR = 7 * DAY
MAX_LENGTH = 600

# What a store could not take, such as the news that it is full.
_unsaved: WeakKeyDictionary[Store, dict[str, str | None]] = WeakKeyDictionary()


def note_trouble(store: Store, topic: str, message: str | None) -> None:
    """A sentence with cause and remedy, or None once it is over. Never raises, and writes only news."""
    topic, message = as_text(topic, MAX_LENGTH) or "", as_text(message, MAX_LENGTH)
    now, same = to_seconds(utc_now()), troubles.c.topic == topic
    try:
        with store.read() as connection:
            held = connection.execute(troubles.select().where(same)).first()
        if message and not (held and held.message == message and abs(now - held.time) < DAY):
            with store.write() as connection:
                upsert(connection, troubles, topic=topic, message=message, time=now)
        elif held and not message:
            with store.write() as connection:
                connection.execute(troubles.delete().where(same))
    except LeafwatchError:
        _unsaved.setdefault(store, {})[topic] = message
    else:
        _unsaved.get(store, {}).pop(topic, None)


@contextmanager
def noting_stoppage(store: Store, job: str) -> Iterator[None]:
    """For a job that fails only if the store does. Its next success takes the note away."""
    try:
        yield
    except LeafwatchError as error:
        note_trouble(store, f"stopped {job}", stoppage(error))
        raise
    note_trouble(store, f"stopped {job}", None)


def probe_writing(store: Store) -> None:
    """Raises LeafwatchError if the store takes nothing more. Leaves no trace."""
    with store.write() as connection:
        upsert(connection, troubles, topic="probe", message="", time=0)
        connection.execute(troubles.delete().where(troubles.c.topic == "probe"))


def stoppage(error: LeafwatchError) -> str:
    return f"Recording has stopped, and alerts may be out of date. {error}"


def noted_troubles(store: Store, now: datetime) -> list[str]:
    """Those of the last week."""
    recent = troubles.select().where(sa.func.abs(troubles.c.time - to_seconds(now)) < SHOWN_FOR)
    with store.read() as connection:
        saved = {row.topic: row.message for row in connection.execute(recent.order_by(troubles.c.topic))}
    return list(filter(None, (saved | _unsaved.get(store, {})).values()))
