"""Work of several transactions. It is promised in the first, so that an interruption cannot lose the rest."""

from typing import Literal

import sqlalchemy as sa

from greenhouse.store import Store
from greenhouse.store.fault_schema import chores
from greenhouse.store.statements import insert_new

Chore = Literal["learn", "rejudge"]


def promise(connection: sa.Connection, crop: str, chore: Chore) -> None:
    insert_new(connection, chores, [(crop, chore)])


def finish(store: Store, crop: str, chore: Chore) -> None:
    with store.write() as connection:
        connection.execute(chores.delete().filter_by(crop=crop, chore=chore))


def crops_waiting(store: Store, chore: Chore) -> list[str]:
    with store.read() as connection:
        return list(connection.scalars(sa.select(chores.c.crop).filter_by(chore=chore)))
