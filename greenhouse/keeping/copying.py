"""Copies every table into a new SQLite file, and out of one, a little at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from greenhouse.keeping.backup_file import require_plain_table
from greenhouse.keeping.redacting import without_tokens
from greenhouse.store.upgrading import migrate

# Every other table is copied, whichever revision added it.
LEFT_OUT = {
    "alembic_version": "a copy has its own",
    "daily_backups": "a restored installation must not delete the backups that it came from",
    "documents": "it holds keys and addresses; settings and mappings go in the manifest",
    "duties": "it tells of running processes",
    "outbox": "its messages are for addresses that are not kept",
    "sign_ins": "they let a browser in",
}
LONGEST_VALUE_BYTES = 256_000_000


class Copy:
    """A store whose schema comes from our own migrations, and into which only rows are ever copied.

    So nothing that was deleted from the original, and none of a stranger's triggers, can be in it.
    """

    def __init__(self, connection: sa.Connection, database: sqlite3.Connection, revision: str) -> None:
        self._connection = connection
        self.database = database
        self.migrate(revision)

    def migrate(self, revision: str) -> None:
        migrate(self._connection, revision)
        self._connection.commit()
        metadata = sa.MetaData()
        metadata.reflect(self._connection)
        self._names = set(metadata.tables) - {"alembic_version", "documents"}
        self.tables = [table for table in metadata.sorted_tables if table.name not in LEFT_OUT]

    def rows(self) -> dict[str, int]:
        return {
            table.name: self.database.execute(f'SELECT count(*) FROM "{table.name}"').fetchone()[0]
            for table in self.tables
        }

    def fill_from_sqlite(self, uri: str) -> None:
        """In one transaction, which in WAL mode sees one moment and holds up no writer."""
        run = self.database.execute
        run("ATTACH ? AS original", [uri])
        run("BEGIN")
        for table in self.tables:
            require_plain_table(self.database, "original", table.name)
            # Qualified, since SQLite takes an unknown name in quotes for text.
            values = (_cleared(column, f'o."{column.name}"') for column in table.c)
            run(f'INSERT INTO main.{_into(table)} SELECT {", ".join(values)} FROM original."{table.name}" o')
        require_plain_table(self.database, "original", "sqlite_sequence")
        self._keep_counters(dict(run("SELECT name, seq FROM original.sqlite_sequence")))
        run("COMMIT")
        run("DETACH original")

    def fill_from_postgresql(self, original: sa.Connection) -> None:
        """`original` must see one moment throughout."""
        self.database.execute("BEGIN")
        for table in self.tables:
            columns = (f'"{each.name}"' + "::text" * isinstance(each.type, sa.JSON) for each in table.c)
            values = (_cleared(column, f"?{number}") for number, column in enumerate(table.c, 1))
            # Photos and heads come a few at a time.
            bulky = any(isinstance(column.type, sa.LargeBinary) for column in table.c)
            with _driver(original).cursor(name="backup", binary=True) as rows:
                rows.itersize = 20 if bulky else 10_000
                rows.execute(f'SELECT {", ".join(columns)} FROM "{table.name}"')
                self.database.executemany(f"INSERT INTO {_into(table)} VALUES ({', '.join(values)})", rows)
        last = sa.func.pg_sequence_last_value
        self._keep_counters(
            {table.name: original.scalar(sa.select(last(sequence))) for table, _, sequence in self._serials()}
        )
        self.database.execute("COMMIT")

    def write_to_postgresql(self, target: sa.Connection) -> None:
        """Replaces every row but the documents, in the caller's transaction."""
        names = ", ".join(f'"{name}"' for name in sorted(self._names))
        target.exec_driver_sql(f"TRUNCATE {names} RESTART IDENTITY")
        for table in self.tables:
            with _driver(target).cursor() as cursor, cursor.copy(f"COPY {_into(table)} FROM STDIN") as copy:
                for row in self.database.execute(f'SELECT * FROM "{table.name}"'):
                    copy.write_row(row)
        counters = dict(self.database.execute("SELECT name, seq FROM sqlite_sequence"))
        for table, column, sequence in self._serials():
            highest = sa.func.greatest(sa.func.max(column), counters.get(table.name, 0))
            if last := target.scalar(sa.select(highest)):
                target.execute(sa.select(sa.func.setval(sequence, last)))
        target.exec_driver_sql(f"ANALYZE {names}")

    def _serials(self) -> Iterator[tuple[sa.Table, sa.Column[int], Any]]:
        """Each numbered table, its column, and PostgreSQL's sequence for that."""
        for table in self.tables:
            if (column := table.autoincrement_column) is not None:
                yield table, column, sa.func.pg_get_serial_sequence(table.name, column.name)

    def _keep_counters(self, counters: dict[str, Any]) -> None:
        """So that the number of an import that was undone never comes round again."""
        for table in self.tables:
            if counters.get(table.name):
                self.database.execute("DELETE FROM main.sqlite_sequence WHERE name = ?", [table.name])
                self.database.execute(
                    "INSERT INTO main.sqlite_sequence VALUES (?, ?)", [table.name, counters[table.name]]
                )


@contextmanager
def new_copy(path: Path, revision: str) -> Iterator[Copy]:
    """With no journal, so after a failure the file is fit only to be deleted."""
    with closing(sqlite3.connect(path.absolute().as_uri(), uri=True, isolation_level=None)) as database:
        for pragma in ("journal_mode = OFF", "synchronous = OFF", "trusted_schema = OFF"):
            database.execute(f"PRAGMA {pragma}")
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_VALUE_BYTES)
        database.create_function("without_tokens", 1, without_tokens)
        engine = sa.create_engine("sqlite://", creator=lambda: database, poolclass=sa.StaticPool)
        with engine.connect() as connection:
            yield Copy(connection, database, revision)


def _into(table: sa.Table) -> str:
    columns = ", ".join(f'"{column.name}"' for column in table.c)
    return f'"{table.name}" ({columns})'


def _cleared(column: sa.Column[Any], value: str) -> str:
    """A rig may write a whole link where a file's name belongs."""
    if not isinstance(column.type, sa.Text | sa.JSON):
        return value
    return f"CASE WHEN instr({value}, '=') THEN without_tokens({value}) ELSE {value} END"


def _driver(connection: sa.Connection) -> Any:
    return connection.connection.driver_connection
