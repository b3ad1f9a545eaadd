"""Stores records together, or one by one if one of them cannot be stored."""

import logging
from collections.abc import Callable, Sequence
from typing import TypeVar

import sqlalchemy as sa

from greenhouse.intake.samples import MAX_DEVICES, MAX_SENSORS, Tally
from greenhouse.store import Store
from greenhouse.store.troubles import note_trouble

Item = TypeVar("Item")

# What a record's content can cause. A full disk or a lost connection must never pass for one of these.
_BAD_CONTENT = (ValueError, ArithmeticError, RecursionError)

PAST_LIMITS = (
    f"Some readings are not shown, as the limits are {MAX_SENSORS} sensors a device and {MAX_DEVICES} "
    "devices; put the fields that you do not need under `ignore` in the mapping."
)

logger = logging.getLogger(__name__)


def store_records(
    store: Store,
    path: str,
    records: Sequence[Item],
    add: Callable[[sa.Connection, Sequence[Item], Tally], None],
    tally: Tally,
) -> bool:
    """Gives whether all went in together. Counts only what has been committed."""
    added = Tally()
    try:
        with store.write() as connection:
            add(connection, records, added)
    except _BAD_CONTENT:
        if len(records) > 1:
            for half in (records[: len(records) // 2], records[len(records) // 2 :]):
                store_records(store, path, half, add, tally)
        else:
            logger.exception("A record could not be stored.")
            set_aside(store, path, tally)
        return False
    if added.past_limits:
        note_trouble(store, "limits", PAST_LIMITS)
    tally.add(added)
    return True


def set_aside(store: Store, path: str, tally: Tally) -> None:
    tally.set_aside += 1
    message = (
        f"A record at /{path} was too large or too odd to read, and was passed over; "
        "check what the rig writes there."
    )
    note_trouble(store, "record", message)
