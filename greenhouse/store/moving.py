"""Notices a data folder whose owner has named a database but not yet moved into it."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from greenhouse.errors import LeafwatchError
from greenhouse.folder.documents import document_files
from greenhouse.folder.home import DATABASE_VARIABLE, STORE_FILE

if TYPE_CHECKING:
    from greenhouse.store.database import Store

# Merely opening the demo leaves these empty.
TELLING_TABLES = ("devices", "pictures", "diary", "heads", "documents")


def refuse_if_left_behind(store: "Store") -> None:
    with store.read() as connection:
        if any(connection.scalar(sa.text(f"SELECT 1 FROM {table} LIMIT 1")) for table in TELLING_TABLES):
            return
    if document_files(store.home) or _holds_data(store.home / STORE_FILE):
        store.close()
        raise LeafwatchError(
            f"The store {store.place} is empty, and your greenhouse is still in {store.home}; move it by "
            f"running `leafwatch backup FILE` without {DATABASE_VARIABLE} and then `leafwatch restore FILE` "
            "with it, or set LEAFWATCH_HOME to an empty folder to start afresh."
        )


def _holds_data(file: Path) -> bool:
    """Without opening it as a store, which would migrate it."""
    if not file.exists():
        return False
    try:
        with closing(sqlite3.connect(file)) as connection:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            return any(
                connection.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone()
                for table in tables.intersection(TELLING_TABLES)
            )
    except sqlite3.Error:
        return True
