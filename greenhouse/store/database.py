"""Opens the database, brings its schema up to date, and hands out transactions."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from greenhouse.errors import LeafwatchError
from greenhouse.home import STORE_FILE

MIGRATIONS = Path(__file__).with_name("migrations")
# Alembic keeps its context in a global.
_migrating = threading.Lock()


class Store:
    """Safe to share between threads."""

    def __init__(self, url: sa.URL) -> None:
        self.engine = sa.create_engine(url)
        if self.engine.dialect.name == "sqlite":
            sa.event.listen(self.engine, "connect", _prepare_sqlite)
            sa.event.listen(self.engine, "begin", _begin_sqlite)
        self._migrate()

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with self._explained(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """One transaction: all of it is stored, or none."""
        with self.read() as connection, connection.execution_options(writes=True).begin():
            yield connection

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.IntegrityError, sa.exc.ProgrammingError):
            raise
        except sa.exc.DatabaseError as error:
            raise LeafwatchError(
                f"The store {self.engine.url.database} cannot be used ({error.orig}); "
                "check the disk's free space and the file's permissions, or put back a copy."
            ) from error

    def _migrate(self) -> None:
        # Revisions are numbered by their file names, so the usual start need not load Alembic.
        known = sorted(path.name.split("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
        with self.read() as connection:
            versioned = sa.inspect(connection).has_table("alembic_version")
            current = (
                connection.scalar(sa.text("SELECT version_num FROM alembic_version")) if versioned else None
            )
        if current == known[-1]:
            return
        if current is not None and current not in known:
            raise LeafwatchError(
                f"The store {self.engine.url.database} was written by a newer Leafwatch; upgrade to open it."
            )

        from alembic import command
        from alembic.config import Config

        with _migrating, self.write() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")


def open_store(home: Path) -> Store:
    """The store in this folder, made if it is not there."""
    try:
        home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LeafwatchError(
            f"The data folder {home} cannot be made ({error.strerror}); set LEAFWATCH_HOME to another."
        ) from error
    return Store(sa.URL.create("sqlite", database=str(home / STORE_FILE)))


def _prepare_sqlite(connection: Any, _record: Any) -> None:
    # The driver's own transactions leave out schema changes and reads.
    connection.isolation_level = None
    for pragma in ("busy_timeout = 60000", "journal_mode = WAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: sa.Connection) -> None:
    # A writer that took its lock only at its first write would fail instead of waiting its turn.
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN"
    )
