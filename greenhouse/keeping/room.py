"""How large the store is, and whether a copy of it fits."""

import shutil
from pathlib import Path

import sqlalchemy as sa

from greenhouse.errors import LeafwatchError

# What a copy must leave free, so that it never stops the recorder.
SPARE_BYTES = 50_000_000

_POSTGRESQL_SIZE = sa.text(
    "SELECT sum(pg_total_relation_size(c.oid)) FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace "
    "WHERE c.relkind = 'r' AND n.nspname = current_schema()"
)


def size_in_words(size: float) -> str:
    for unit, length in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6)):
        if size >= length:
            return f"{size / length:.{int(size < 10 * length)}f} {unit}"
    return f"{size / 1e3:.0f} kB"


def free_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def stored_bytes(connection: sa.Connection) -> int:
    if connection.dialect.name == "postgresql":
        return int(connection.scalar(_POSTGRESQL_SIZE) or 0)
    return _pages(connection, "page_count") - reusable_bytes(connection)


def reusable_bytes(connection: sa.Connection) -> int:
    """What deleted rows left in SQLite's file, which new ones fill before it grows."""
    return _pages(connection, "freelist_count")


def require_room(folder: Path, size: int, purpose: str, remedy: str) -> None:
    needed, free = size + SPARE_BYTES, free_bytes(folder)
    if free < needed:
        raise LeafwatchError(
            f"{purpose} needs {size_in_words(needed)} in {folder}, which has {size_in_words(free)} free; "
            f"{remedy}."
        )


def _pages(connection: sa.Connection, which: str) -> int:
    query = f"SELECT {which} * page_size FROM pragma_{which}, pragma_page_size"
    size: int = connection.exec_driver_sql(query).scalar_one()
    return size
