"""What is particular to a store in one SQLite file."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from greenhouse.folder.locks import WAIT_SECONDS, FileClaim, lock_file


class Sqlite:
    remedy = "check the disk's free space and the file's permissions, or put back a copy"
    clock = sa.cast(sa.func.strftime("%s", "now"), sa.BigInteger)

    def __init__(self, file: Path) -> None:
        self.place = str(file)
        self._file = file
        self.engine = sa.create_engine(sa.URL.create("sqlite", database=str(file)))
        sa.event.listen(self.engine, "connect", _prepare)
        sa.event.listen(self.engine, "begin", _begin)
        self._turn = threading.Lock()

    @contextmanager
    def writing(self, connection: sa.Connection, _turn: str) -> Iterator[None]:
        # SQLite's own waiting only looks now and then, and would miss the gaps in a long backlog.
        if not self._turn.acquire(timeout=WAIT_SECONDS):
            raise TimeoutError
        try:
            with connection.execution_options(writes=True).begin():
                yield
        finally:
            self._turn.release()

    def reason(self, error: BaseException | None) -> str:
        return str(error)

    def adopt(self) -> None:
        """The journal mode is kept in the file, so it is set only once the file is known to be ours."""
        # It holds the hashes of passwords. Some drives have no such modes.
        for file in (self._file.with_name(self._file.name + ending) for ending in ("", "-wal", "-shm")):
            with suppress(OSError):
                if file.stat().st_mode & 0o077:
                    file.chmod(0o600)
        with closing(self.engine.raw_connection()) as connection:
            cursor = connection.cursor()
            try:
                if cursor.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
                    # Of two that switch at once, SQLite fails one instead of making it wait.
                    with lock_file(self._file.parent, "journal"):
                        cursor.execute("PRAGMA journal_mode = WAL").fetchone()
            except sqlite3.Error as error:
                raise sa.exc.DatabaseError(None, None, error) from error

    def claim(self, name: str) -> FileClaim | None:
        return FileClaim.take(lock_file(self._file.parent, name))

    def is_claimed(self, name: str) -> bool:
        return FileClaim.is_taken(lock_file(self._file.parent, name))


def _prepare(connection: Any, _record: Any) -> None:
    # The driver's own transactions leave out schema changes and reads.
    connection.isolation_level = None
    # With less than FULL, a power cut can undo a commit. On macOS that also takes fullfsync.
    for pragma in (
        f"busy_timeout = {WAIT_SECONDS * 1000}",
        "foreign_keys = ON",
        "synchronous = FULL",
        "fullfsync = ON",
    ):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: sa.Connection) -> None:
    # A writer that took its lock only at its first write would fail instead of waiting its turn.
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN"
    )
