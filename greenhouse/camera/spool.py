"""Shots that wait to be sent. It is a SQLite file, so a power cut leaves each shot whole or absent."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from greenhouse.camera.shots import Shot
from greenhouse.errors import LeafwatchError

SPOOL_FILE = "camera-spool.db"
_TABLES = """
    CREATE TABLE IF NOT EXISTS shots (
        key TEXT PRIMARY KEY, stamp TEXT, raw_name TEXT, marked_name TEXT, records TEXT
    );
    CREATE TABLE IF NOT EXISTS photos (key TEXT, name TEXT, jpeg BLOB, PRIMARY KEY (key, name));
"""
_SIZES = {
    "photos": "SELECT key, sum(length(jpeg)) FROM photos GROUP BY key ORDER BY key",
    "shots": "SELECT key, length(records) FROM shots ORDER BY key",
}


class Spool:
    def __init__(self, home: Path, max_bytes: int) -> None:
        home.mkdir(parents=True, exist_ok=True)
        self._file = home / SPOOL_FILE
        self._max_bytes = max_bytes
        with self._open() as database:
            database.executescript("PRAGMA auto_vacuum = FULL;" + _TABLES)

    def add(self, shot: Shot) -> bool:
        """Whether all still fits. If not, the oldest photos go, and records only when no photo is left."""
        with self._open() as database:
            row = shot.key, shot.stamp, shot.raw_name, shot.marked_name, json.dumps(shot.records)
            database.execute("REPLACE INTO shots VALUES (?, ?, ?, ?, ?)", row)
            photos = [(shot.key, *photo) for photo in shot.photos.items()]
            database.executemany("REPLACE INTO photos VALUES (?, ?, ?)", photos)
            held = [
                (table, key, size) for table, sizes in _SIZES.items() for key, size in database.execute(sizes)
            ]
            excess = sum(size for _, _, size in held) - self._max_bytes
            fits = bool(excess <= 0)
            for table, key, size in held:
                if excess > 0:
                    database.execute(f"DELETE FROM {table} WHERE key = ?", [key])
                    excess -= size
        return fits

    def waiting(self) -> list[str]:
        """Their keys, oldest first."""
        with self._open() as database:
            return [key for (key,) in database.execute("SELECT key FROM shots ORDER BY key")]

    def load(self, key: str, *, with_photos: bool) -> Shot | None:
        with self._open() as database:
            row = database.execute("SELECT * FROM shots WHERE key = ?", [key]).fetchone()
            wanted = "SELECT name, jpeg FROM photos WHERE key = ? AND ?"
            photos = dict(database.execute(wanted, [key, with_photos]))
        if row is None:
            return None
        _, stamp, raw_name, marked_name, records = row
        return Shot(
            key=key,
            stamp=stamp,
            raw_name=raw_name,
            marked_name=marked_name,
            records=json.loads(records),
            photos=photos,
        )

    def sent(self, key: str, *, with_photos: bool) -> None:
        """Forgets the shot's records, and all of it unless its photos still wait."""
        with self._open() as database:
            database.execute("DELETE FROM photos WHERE key = ? AND ?", [key, with_photos])
            database.execute("UPDATE shots SET records = '{}' WHERE key = ? AND records != '{}'", [key])
            database.execute(
                "DELETE FROM shots WHERE key = ? AND key NOT IN (SELECT key FROM photos)",
                [key],
            )

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._file)) as database, database:
                yield database
        except sqlite3.DatabaseError as error:
            raise LeafwatchError(
                f"The spool {self._file} cannot be used ({error}); check the disk's free space, "
                "or delete the file if it is damaged."
            ) from error
