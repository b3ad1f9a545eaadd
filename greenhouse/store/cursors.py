"""How far each place in each source has been read."""

import sqlalchemy as sa

from greenhouse.store.schema import cursors
from greenhouse.store.statements import upsert


def load_cursor(connection: sa.Connection, source: str, path: str) -> str | None:
    cursor: str | None = connection.scalar(sa.select(cursors.c.key).filter_by(source=source, path=path))
    return cursor


def save_cursor(connection: sa.Connection, source: str, path: str, cursor: str | None) -> None:
    upsert(connection, cursors, source=source, path=path, key=cursor)
