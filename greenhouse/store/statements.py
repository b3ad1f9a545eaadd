"""Inserts that can be repeated, on SQLite and PostgreSQL alike."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

import sqlalchemy as sa


def insert(connection: sa.Connection, table: sa.Table) -> Any:
    """An insert that takes ON CONFLICT, which both databases spell the same way."""
    return import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(table)


def upsert(connection: sa.Connection, table: sa.Table, **row: Any) -> None:
    """Adds the row, or sets these columns of the row with the same primary key."""
    statement = insert(connection, table).values(row)
    connection.execute(statement.on_conflict_do_update(index_elements=table.primary_key, set_=row))


def insert_new(connection: sa.Connection, table: sa.Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Adds whole rows, in the table's column order, passing over those already there."""
    execute_many(connection, insert(connection, table).on_conflict_do_nothing(), table.c.keys(), rows)


def execute_many(
    connection: sa.Connection, statement: Any, columns: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> None:
    """Runs an insert for rows of plain values. `columns` must be in the table's order."""
    if not rows:
        return
    if connection.dialect.positional:
        # Building a dictionary for each row would cost more than SQLite takes to store it.
        sql = str(statement.compile(dialect=connection.dialect, column_keys=list(columns)))
        connection.exec_driver_sql(sql, list(rows))
    else:
        connection.execute(statement, [dict(zip(columns, row, strict=True)) for row in rows])
