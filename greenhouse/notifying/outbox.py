"""Messages wait in the store until they are delivered, so that neither a failure nor a restart loses one."""

import logging
from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime

import sqlalchemy as sa

from greenhouse.config.settings import Settings
from greenhouse.notifying.recipients import Recipients, recipient_id
from greenhouse.notifying.sending import Message, send
from greenhouse.store import Store
from greenhouse.store.care_schema import announcements, outbox
from greenhouse.store.statements import insert
from greenhouse.times import DAY, MINUTE, to_seconds

FIRST_WAIT, LONGEST_WAIT = MINUTE, 30 * MINUTE
GIVE_UP_AFTER = 3 * DAY
# Or a clock that jumps ahead would discard what has hardly been tried.
LEAST_ATTEMPTS = 10

logger = logging.getLogger(__name__)


def post(connection: sa.Connection, addresses: Iterable[str], message: Message, now: datetime) -> None:
    for address in addresses:
        row = {"recipient": recipient_id(address), "created": to_seconds(now), "due": 0, "attempts": 0}
        connection.execute(outbox.insert().values(asdict(message) | row))


def first_time(connection: sa.Connection, key: str) -> bool:
    """True once for each key."""
    claim = insert(connection, announcements).values(key=key).on_conflict_do_nothing()
    return connection.scalar(claim.returning(announcements.c.key)) is not None


def is_quiet(settings: Settings, now: datetime) -> bool:
    hours = settings.notifications.quiet_hours
    return hours is not None and hours.include(now.astimezone(settings.zone))


def deliver(store: Store, recipients: Recipients, settings: Settings, now: datetime) -> None:
    """Each recipient's messages go in order, and one that fails holds up no other recipient."""
    addresses = {recipient_id(address): address for address in recipients.growers + recipients.agronomists}
    seconds, quiet = to_seconds(now), is_quiet(settings, now)
    with store.read() as connection:
        waiting = connection.execute(outbox.select().order_by(outbox.c.id)).all()
    blocked = set()
    for row in waiting:
        hopeless = seconds - row.created > GIVE_UP_AFTER and row.attempts >= LEAST_ATTEMPTS
        if row.recipient not in addresses or hopeless:
            _discard(store, row.id)
        elif row.recipient not in blocked and (row.urgent or not quiet):
            # A clock that was set back must not put it off.
            due = not 0 < row.due - seconds <= LONGEST_WAIT
            if not (due and _claim(store, row.id, row.attempts, seconds)):
                blocked.add(row.recipient)
            elif send(addresses[row.recipient], Message(row.title, row.body, row.tone, row.urgent)):
                _discard(store, row.id)
            else:
                logger.warning(
                    "A notification was not delivered, and will be tried again; test it in Settings."
                )
                blocked.add(row.recipient)


def undelivered(store: Store) -> dict[str, int]:
    """How many messages wait for each recipient whose last attempt failed."""
    query = sa.select(outbox.c.recipient, sa.func.count()).group_by(outbox.c.recipient)
    with store.read() as connection:
        return {
            row[0]: row[1] for row in connection.execute(query.having(sa.func.max(outbox.c.attempts) > 0))
        }


def _claim(store: Store, message_id: int, attempts: int, now: int) -> bool:
    """Books the next attempt before this one is made, so that two couriers never both send it."""
    same = (outbox.c.id == message_id) & (outbox.c.attempts == attempts)
    retry = {"attempts": attempts + 1, "due": now + min(FIRST_WAIT << attempts, LONGEST_WAIT)}
    with store.write() as connection:
        return connection.execute(outbox.update().where(same).values(retry)).rowcount == 1


def _discard(store: Store, message_id: int) -> None:
    with store.write() as connection:
        connection.execute(outbox.delete().where(outbox.c.id == message_id))
