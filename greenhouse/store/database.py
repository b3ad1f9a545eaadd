"""Opens the database, brings its schema up to date, and hands out transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from greenhouse.errors import LeafwatchError
from greenhouse.folder.home import STORE_FILE, postgres_url
from greenhouse.folder.locks import Claim
from greenhouse.folder.swapping import finish_restore
from greenhouse.store.moving import refuse_if_left_behind
from greenhouse.store.sqlite import Sqlite
from greenhouse.store.upgrading import known_revisions, migrate, revision_of

if TYPE_CHECKING:
    from greenhouse.store.postgres import Postgres


class UnstorableError(LeafwatchError, ValueError):
    """The value is at fault and not the store, so other records can still go in."""


class Store:
    """Safe to share between threads. On either database a read sees one moment, and writes take turns."""

    def __init__(self, backend: "Sqlite | Postgres", home: Path) -> None:
        self.backend = backend
        self.engine = backend.engine
        self.home = home
        try:
            self._bring_up_to_date()
        except BaseException:
            self.close()
            raise

    @property
    def place(self) -> str:
        """For messages, after the words "the store". It holds no secret."""
        return self.backend.place

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with self._explained(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self, turn: str = "write") -> Iterator[sa.Connection]:
        """One transaction: all of it is stored, or none. On PostgreSQL it waits only for the same `turn`."""
        with self.read() as connection, self.backend.writing(connection, turn):
            yield connection

    def claim(self, name: str) -> Claim | None:
        """None while any thread or process that shares the store holds a claim of this name."""
        with self._explained():
            return self.backend.claim(name)

    def is_claimed(self, name: str) -> bool:
        with self._explained():
            return self.backend.is_claimed(name)

    def close(self) -> None:
        self.engine.dispose()

    def _bring_up_to_date(self) -> None:
        newest = known_revisions()[-1]
        with self.read() as connection:
            revision = self._known_revision(connection)
        with self._explained():
            self.backend.adopt()
        if revision == newest:
            return
        with self.write() as connection:
            # Another process may have done it while this one waited for its turn.
            revision = self._known_revision(connection)
            if revision == newest:
                return
            if revision is not None:
                from greenhouse.keeping.upgrade_copy import copy_before_upgrade

                copy_before_upgrade(self, revision)
            migrate(connection)

    def _known_revision(self, connection: sa.Connection) -> str | None:
        revision = revision_of(connection)
        if revision is not None and revision not in known_revisions():
            raise LeafwatchError(
                f"The store {self.place} was written by a newer Leafwatch; upgrade to open it."
            )
        return revision

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.DatabaseError as error:
            if _is_a_bug(error):
                raise
            # Data that is out of range, and a key that is too long for an index.
            if (getattr(error.orig, "sqlstate", None) or "").startswith(("22", "54")):
                raise UnstorableError(
                    f"A name or a number is too large for the store ({self.backend.reason(error.orig)}); "
                    "use a smaller one."
                ) from None
            raise LeafwatchError(
                f"The store {self.place} cannot be used ({self.backend.reason(error.orig)}); "
                f"{self.backend.remedy}."
            ) from None
        except TimeoutError as error:
            raise LeafwatchError(f"The store {self.place} is busy; try again in a minute.") from error


def _is_a_bug(error: sa.exc.DatabaseError) -> bool:
    if isinstance(error, sa.exc.ProgrammingError) and hasattr(error.orig, "sqlstate"):
        # psycopg raises the same for a wrong option in the URL, and for a right that the user lacks.
        return error.statement is not None and getattr(error.orig, "sqlstate", "") not in ("42501", "3F000")
    return isinstance(error, sa.exc.IntegrityError | sa.exc.ProgrammingError)


def open_store(home: Path, *, moving_in: bool = False) -> Store:
    """This folder's store, made if it is not there. `moving_in` is for a restore that will fill it."""
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise LeafwatchError(
            f"The data folder {home} cannot be made ({error.strerror}); set LEAFWATCH_HOME to another."
        ) from error
    finish_restore(home)
    store = Store(backend_for(home), home)
    if postgres_url(home) and not moving_in:
        refuse_if_left_behind(store)
    return store


def backend_for(home: Path) -> "Sqlite | Postgres":
    """Nothing is opened, made or migrated until its `engine` is used."""
    if url := postgres_url(home):
        from greenhouse.store.postgres import Postgres

        return Postgres(url)
    return Sqlite(home / STORE_FILE)
