"""The backup's format: an SQLite store with one more table, followed by a mark and its SHA-256."""

import hashlib
import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Annotated, BinaryIO

from pydantic import BaseModel, Field, StringConstraints, ValidationError

from greenhouse.errors import LeafwatchError
from greenhouse.store.upgrading import known_revisions

FORMAT = 1
MAX_MANIFEST_BYTES = 16_000_000
# In SQLite's header, so that a backup which has lost its end is still known for one.
APPLICATION_ID, _APPLICATION_ID_AT = b"Leaf", 68
MARK = b"Leafwatch backup"
SEAL_BYTES = len(MARK) + hashlib.sha256().digest_size
_CHUNK = 1 << 20

DOCUMENT_NAME = re.compile(r"(settings|mappings/[^/\\:\x00-\x1f]{1,200})\.toml")
DocumentName = Annotated[str, StringConstraints(pattern=f"^{DOCUMENT_NAME.pattern}$")]


class _Release(BaseModel):
    format: int = FORMAT
    revision: str


class Manifest(_Release):
    made: int = Field(ge=0, lt=2**35)
    rows: dict[str, int]
    documents: dict[DocumentName, str]
    # Those that could not be read, and so could not be cleared of secrets.
    unreadable: list[str] = []


def mark_draft(database: sqlite3.Connection) -> None:
    database.execute(f"PRAGMA main.application_id = {int.from_bytes(APPLICATION_ID)}")


def began_as_backup(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(_APPLICATION_ID_AT)
        return file.read(len(APPLICATION_ID)) == APPLICATION_ID


def add_manifest(database: sqlite3.Connection, manifest: Manifest) -> None:
    database.execute("CREATE TABLE leafwatch_backup (manifest TEXT NOT NULL)")
    database.execute("INSERT INTO leafwatch_backup VALUES (?)", [manifest.model_dump_json()])


def seal(path: Path) -> None:
    with path.open("r+b") as file:
        file.write(MARK + _digest(file, path.stat().st_size))


def is_backup(path: Path) -> bool:
    """By its end alone, so it may still be damaged."""
    if not path.is_file() or path.stat().st_size < SEAL_BYTES:
        return False
    with path.open("rb") as file:
        file.seek(-SEAL_BYTES, os.SEEK_END)
        return file.read(len(MARK)) == MARK


def verify(path: Path) -> Manifest:
    """Raises LeafwatchError unless every byte is as it was written, by a release that this one knows."""
    if not is_backup(path):
        if began_as_backup(path):
            raise damaged(path, "its end is missing")
        raise LeafwatchError(f"{path} is not a Leafwatch backup; name a file that `leafwatch backup` wrote.")
    with path.open("rb") as file:
        if MARK + _digest(file, path.stat().st_size - SEAL_BYTES) != file.read():
            raise damaged(path, "its checksum is wrong")
    try:
        text = _manifest_text(path)
        release = _Release.model_validate_json(text)
        if release.format != FORMAT or release.revision not in known_revisions():
            raise LeafwatchError(f"{path} was written by a newer Leafwatch; upgrade to restore it.")
        return Manifest.model_validate_json(text)
    except (sqlite3.Error, ValidationError):
        raise damaged(path, "its list of contents is wrong") from None


def damaged(path: Path, how: str) -> LeafwatchError:
    return LeafwatchError(f"The backup {path} is damaged ({how}); copy it again, or use an earlier one.")


def sealed_uri(path: Path) -> str:
    """For reading it without leaving a lock or a journal beside it."""
    return f"{path.absolute().as_uri()}?mode=ro&immutable=1"


def require_plain_table(database: sqlite3.Connection, schema: str, name: str) -> None:
    """Reading a view, a virtual table or a computed column would run whatever the file's maker wrote."""
    stored = f"SELECT 1 FROM {schema}.sqlite_master WHERE name = ? AND sql LIKE 'CREATE TABLE %'"
    computed = "SELECT 1 FROM pragma_table_xinfo(?, ?) WHERE hidden"
    if (
        not database.execute(stored, [name]).fetchall()
        or database.execute(computed, [name, schema]).fetchall()
    ):
        raise sqlite3.DatabaseError(f"it has no plain table {name}")


def _manifest_text(path: Path) -> str:
    with closing(sqlite3.connect(sealed_uri(path), uri=True)) as database:
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_MANIFEST_BYTES)
        require_plain_table(database, "main", "leafwatch_backup")
        row = database.execute("SELECT manifest FROM leafwatch_backup").fetchone()
    return str(row and row[0])


def _digest(file: BinaryIO, length: int) -> bytes:
    digest = hashlib.sha256()
    for start in range(0, length, _CHUNK):
        digest.update(file.read(min(_CHUNK, length - start)))
    return digest.digest()
