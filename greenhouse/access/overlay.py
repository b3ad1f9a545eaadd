"""The demo's store as one visitor sees it: what they write lies over it, and never reaches it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from greenhouse.folder.home import STORE_FILE
from greenhouse.store import Store
from greenhouse.store.care_schema import alerts, diary
from greenhouse.store.review_schema import case_pictures, cases, decisions
from greenhouse.store.schema import metadata
from greenhouse.store.sqlite import Sqlite

_WRITABLE = (diary, alerts, cases, case_pictures, decisions)
# The demo goes on writing to these.
_FOLLOWED = (alerts, cases, case_pictures)
# What a visitor sets of an alert. The rest is the demo's to change.
_SET_ASIDE = ("acknowledged", "snoozed_until")
# The cases that a visitor opens are numbered from here, clear of those that the demo has yet to open.
_OWN_CASES_FROM = 1_000_000


class Overlay(Store):
    """The demo, read only, until the first write copies the few tables that a visitor can change.

    SQLite looks for a table in the main file first, and then in the attached one.
    """

    def __init__(self, folder: Path, demo: Store) -> None:
        backend = Sqlite(folder / "overlay.db")

        @sa.event.listens_for(backend.engine, "do_connect")
        def allow_uris(_dialect: Any, _record: Any, _arguments: Any, options: dict[str, Any]) -> None:
            options["uri"] = True

        @sa.event.listens_for(backend.engine, "connect")
        def attach(connection: Any, _record: Any) -> None:
            connection.execute("ATTACH ? AS demo", [f"{(demo.home / STORE_FILE).as_uri()}?mode=ro"])
            # They cannot reach from one file into the other.
            connection.execute("PRAGMA foreign_keys = OFF")

        self._copied = False
        self._copying = threading.Lock()
        super().__init__(backend, folder)

    @contextmanager
    def write(self, turn: str = "write") -> Iterator[sa.Connection]:
        with self._copying:
            if not self._copied:
                self._copy()
        with super().write(turn) as connection:
            yield connection

    def catch_up(self) -> None:
        """Takes in what the demo has written since, but for the rows that the visitor has changed."""
        if not self._copied:
            return
        with self.read() as connection:
            behind = [table for table in _FOLLOWED if _has_moved_on(connection, table)]
        if behind:
            with super().write() as connection:
                for table in behind:
                    _merge(connection, table)

    def _bring_up_to_date(self) -> None:
        """The demo has the schema."""

    def _copy(self) -> None:
        with super().write() as connection:
            metadata.create_all(connection, _WRITABLE, checkfirst=False)
            for table in _WRITABLE:
                _merge(connection, table)
            marker = {"device": "", "crop": "", "reference_id": 0, "lead_id": 0}
            connection.execute(cases.insert().values(id=_OWN_CASES_FROM, **marker))
        self._copied = True
        # Open connections have statements prepared for the demo's tables.
        self.engine.dispose()


def _columns(table: sa.Table) -> str:
    """Named, since migrations may have left the demo's in another order."""
    return ", ".join(f'"{column.name}"' for column in table.c)


def _has_moved_on(connection: sa.Connection, table: sa.Table) -> bool:
    now, seen = (f"SELECT {_columns(table)} FROM {place}{table.name}" for place in ("demo.", "seen_"))
    differences = (f"{now} EXCEPT {seen}", f"{seen} EXCEPT {now}")
    return any(connection.exec_driver_sql(query).first() for query in differences)


def _merge(connection: sa.Connection, table: sa.Table) -> None:
    """A row that is still as it was last seen in the demo is replaced by the demo's present one."""
    name, columns, key = table.name, _columns(table), table.primary_key.columns[0].name
    present = f"SELECT {columns} FROM demo.{name}"
    untouched = f"SELECT {columns} FROM main.{name} INTERSECT SELECT {columns} FROM seen_{name}"
    followed = ", ".join(f'"{c.name}" = excluded."{c.name}"' for c in table.c if c.name not in _SET_ASIDE)
    if_touched = f"UPDATE SET {followed}" if table is alerts else "NOTHING"
    for statement in (
        f"CREATE TABLE IF NOT EXISTS seen_{name} AS {present} LIMIT 0",
        f"DELETE FROM main.{name} WHERE {key} IN (SELECT {key} FROM ({untouched}))",
        f"INSERT INTO main.{name} ({columns}) {present} WHERE true ON CONFLICT ({key}) DO {if_touched}",
        f"DELETE FROM seen_{name}",
        f"INSERT INTO seen_{name} {present}",
    ):
        connection.exec_driver_sql(statement)
