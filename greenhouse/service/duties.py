"""Jobs that one process does for all that share a store. Another takes over when that one ends."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from greenhouse.errors import LeafwatchError
from greenhouse.folder.locks import Claim
from greenhouse.store import Store
from greenhouse.store.schema import duties
from greenhouse.store.statements import insert, upsert
from greenhouse.times import MINUTE

# Each source is a duty too, under its own name.
ALERTS, CHORES = "alerts", "chores"
SIGN_OF_LIFE_SECONDS = 30
# Longer than any one step should take, even on a Raspberry Pi.
STUCK_SECONDS = 15 * MINUTE


@dataclass(frozen=True)
class Progress:
    """Ages are in seconds on the database's clock, so the machines' clocks need not agree."""

    since_taken: float = float("inf")
    since_step: float = float("inf")
    asked: int = 0
    answered: int = 0

    @property
    def silence(self) -> float:
        return min(self.since_taken, self.since_step)


def progress_of(store: Store, name: str) -> Progress:
    query = sa.select(duties, store.backend.clock.label("now")).where(duties.c.name == name)
    with store.read() as connection:
        row = connection.execute(query).first()
    if row is None:
        return Progress()
    since_taken, since_step = (abs(row.now - (time or 0)) for time in (row.taken, row.advanced))
    return Progress(since_taken, since_step, row.asked, row.answered)


def ask_for_round(store: Store, name: str) -> int:
    """The round has been done once `answered` reaches this number."""
    statement = insert(store.engine, duties).values(name=name, asked=1)
    statement = statement.on_conflict_do_update(index_elements=["name"], set_={"asked": duties.c.asked + 1})
    with store.write("duties") as connection:
        return int(connection.execute(statement.returning(duties.c.asked)).scalar_one())


class Duty:
    """For one thread. The work goes on even if the store cannot take note of it."""

    def __init__(self, store: Store, name: str) -> None:
        self._store = store
        self._name = name
        self._claim: Claim | None = None

    def hold(self) -> bool:
        """Takes it if it is free. While the store cannot be reached, whoever had it carries on."""
        if self._claim and self._claim.held:
            return True
        try:
            claim = self._store.claim(self._name)
        except LeafwatchError:
            if self._claim is None:
                raise
            return True
        self.close()
        self._claim = claim
        if claim:
            self._note(taken=self._store.backend.clock)
        return claim is not None

    def progress(self) -> Progress:
        try:
            return progress_of(self._store, self._name)
        except LeafwatchError:
            return Progress()

    def advance(self, *, at_once: bool = False) -> None:
        """Says that a step has been finished. Mostly writes nothing, to spare an SD card."""
        if at_once or self.progress().since_step >= SIGN_OF_LIFE_SECONDS:
            self._note(advanced=self._store.backend.clock)

    def answer(self, asked: int) -> None:
        self._note(answered=asked)

    def close(self) -> None:
        if self._claim:
            self._claim.release()
        self._claim = None

    def _note(self, **columns: Any) -> None:
        with suppress(LeafwatchError), self._store.write("duties") as connection:
            upsert(connection, duties, name=self._name, **columns)
