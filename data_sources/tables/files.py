"""Tells a table from a database's export, and loads it."""

from pathlib import Path

from data_sources.source import SourceError
from data_sources.tables.grids import JSON_LINES

MAX_TABLE_BYTES = 200_000_000
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".jsonl")


def load_table(path: Path) -> bytes | None:
    """None for a database's export."""
    try:
        with path.open("rb") as file:
            start = file.peek(200)
            if (path.suffix.lower() == ".json" or start.startswith(b"{")) and not JSON_LINES.match(start):
                return None
            if path.stat().st_size > MAX_TABLE_BYTES:
                raise SourceError(f"The file is over {MAX_TABLE_BYTES // 10**6} MB; split it by month.")
            return file.read(MAX_TABLE_BYTES)
    except OSError as error:
        raise SourceError(f"The file cannot be opened ({error.strerror}); check its path.") from error
