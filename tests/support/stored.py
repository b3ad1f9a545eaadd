"""The small greenhouse that a release stored, and what a store holds, in a form that can be compared."""

import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import sqlalchemy as sa

from greenhouse.keeping.backup_file import SEAL_BYTES, seal
from greenhouse.keeping.copying import LEFT_OUT
from greenhouse.keeping.untouched import UntouchedStore

FIXTURES = sorted((Path(__file__).parents[1] / "keeping" / "fixtures").glob("*.zip"))


def unpack(fixture, folder):
    """Its settings name an emulator that is long gone, so it must not be recorded from."""
    with ZipFile(fixture) as archive:
        archive.extractall(folder)
    return folder / "home"


def tables_of(home):
    with closing(UntouchedStore(home)) as store, store.read() as connection:
        metadata = sa.MetaData()
        metadata.reflect(connection)
        return {
            name: connection.execute(table.select().order_by(*table.primary_key)).all()
            for name, table in metadata.tables.items()
            if name not in (*LEFT_OUT, "leafwatch_backup")
        }


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.stat().st_size}


def forge(backup, script):
    """Changes a backup, and gives it a checksum that is right."""
    backup.write_bytes(backup.read_bytes()[:-SEAL_BYTES])
    with closing(sqlite3.connect(backup)) as database:
        database.executescript(script)
    seal(backup)
