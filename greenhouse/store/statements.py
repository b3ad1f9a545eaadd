"""Inserts that can be repeated, on SQLite and PostgreSQL alike."""

from collections.abc import Sequence
from importlib import import_module
from itertools import chain
from typing import Any

import sqlalchemy as sa

# SQLite takes 32,766 values in one statement.
ROWS_A_STATEMENT = 500


def insert(connection: sa.Connection | sa.Engine, table: sa.Table) -> Any:
    """An insert that takes ON CONFLICT, which both databases spell the same way."""
    return import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(table)


def upsert(connection: sa.Connection, table: sa.Table, **row: Any) -> None:
    """Adds the row, or sets these columns of the row with the same primary key."""
    statement = insert(connection, table).values(row)
    connection.execute(statement.on_conflict_do_update(index_elements=table.primary_key, set_=row))


def insert_new(connection: sa.Connection, table: sa.Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Adds whole rows, in the table's column order, passing over those already there."""
    statement = insert(connection, table).on_conflict_do_nothing()
    plain = all(isinstance(column.type, sa.Integer | sa.Float | sa.Boolean | sa.Text) for column in table.c)
    if rows and plain and connection.dialect.name == "postgresql":
        # One array for each column is many times quicker than one insert for each row.
        arrays = map(_array, table.c, zip(*rows, strict=True))
        unnested = sa.func.unnest(*arrays).table_valued(*table.c.keys()).render_derived()
        connection.execute(statement.from_select(table.c.keys(), unnested.select()))
    else:
        execute_many(connection, statement, table.c.keys(), rows)


def execute_many(
    connection: sa.Connection, statement: Any, columns: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> None:
    """Runs an insert for rows of plain values. `columns` must be in the table's order."""
    if not rows:
        return
    if connection.dialect.positional:
        # Building a dictionary for each row would cost more than SQLite takes to store it.
        sql = str(statement.compile(dialect=connection.dialect, column_keys=list(columns)))
        row = f"({', '.join('?' * len(columns))})"
        for start in range(0, len(rows), ROWS_A_STATEMENT):
            some = rows[start : start + ROWS_A_STATEMENT]
            values = tuple(chain.from_iterable(some))
            connection.exec_driver_sql(sql.replace(row, ", ".join([row] * len(some))), values)
    else:
        connection.execute(statement, [dict(zip(columns, row, strict=True)) for row in rows])


def _array(column: sa.Column[Any], values: tuple[Any, ...]) -> sa.ColumnElement[Any]:
    if isinstance(column.type, sa.Text):
        return sa.cast(sa.literal(list(values), sa.types.NullType()), sa.ARRAY(sa.Text))
    # The driver is slower at this, and refuses a list that mixes whole numbers with others.
    written = ",".join(map(str, values)).replace("None", "NULL").replace("nan", "NULL")
    return sa.cast(sa.literal(f"{{{written}}}"), sa.ARRAY(column.type))
