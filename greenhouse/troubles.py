"""What has gone wrong in Leafwatch's own work without stopping it, kept where any page can find it."""

import logging
from datetime import datetime

import sqlalchemy as sa

from data_sources.values import as_text
from greenhouse.errors import LeafwatchError
from greenhouse.store import Store
from greenhouse.store.fault_schema import troubles
from greenhouse.store.statements import upsert
from greenhouse.times import DAY, to_seconds, utc_now

SHOWN_FOR = 7 * DAY
MAX_LENGTH = 600

logger = logging.getLogger(__name__)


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
    except LeafwatchError as error:
        logger.error("%s", message or error)


def noted_troubles(store: Store, now: datetime) -> list[str]:
    """Those of the last week."""
    recent = sa.func.abs(troubles.c.time - to_seconds(now)) < SHOWN_FOR
    with store.read() as connection:
        messages = connection.scalars(sa.select(troubles.c.message).where(recent).order_by(troubles.c.topic))
        return list(dict.fromkeys(messages))
