import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from greenhouse.errors import LeafwatchError
from greenhouse.folder.home import STORE_FILE
from greenhouse.store import open_store, schema
from greenhouse.store.statements import insert_new
from tests.support.greenhouse import Greenhouse


@pytest.mark.both_databases
def test_the_migrations_build_the_schema(store):
    for module in Path(schema.__file__).parent.glob("*_schema.py"):
        import_module(f"greenhouse.store.{module.stem}")
    with store.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


@pytest.mark.both_databases
def test_a_store_from_a_newer_release_is_refused(store, home):
    with store.write() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(LeafwatchError, match="newer Leafwatch"):
        open_store(home)


def test_a_newer_store_keeps_every_byte_and_its_journal_mode(store, home):
    store.close()
    with closing(sqlite3.connect(home / STORE_FILE, isolation_level=None)) as file:
        file.executescript("PRAGMA journal_mode = DELETE; UPDATE alembic_version SET version_num = '9999'")
    before = (home / STORE_FILE).read_bytes()
    with pytest.raises(LeafwatchError, match="newer Leafwatch"):
        open_store(home)
    assert (home / STORE_FILE).read_bytes() == before


def test_a_commit_waits_for_the_disk_and_the_file_is_private(store, home):
    with store.write() as connection:
        modes = [connection.scalar(sa.text(f"PRAGMA {name}")) for name in ("journal_mode", "synchronous")]
    assert modes == ["wal", 2]
    if os.name == "posix":
        assert {file.stat().st_mode & 0o777 for file in home.glob(f"{STORE_FILE}*")} == {0o600}


def test_a_damaged_store_is_named_and_left_alone(home):
    home.mkdir()
    (home / STORE_FILE).write_bytes(b"not a database" * 100)
    with pytest.raises(LeafwatchError, match=STORE_FILE):
        open_store(home)
    assert (home / STORE_FILE).read_bytes() == b"not a database" * 100


@pytest.mark.both_databases
def test_a_write_that_fails_leaves_nothing(store):
    def write():
        with store.write() as connection:
            connection.execute(schema.sources.insert().values(name="a"))
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write()
    with store.read() as connection:
        assert connection.execute(sa.select(schema.sources)).all() == []


@pytest.mark.both_databases
def test_recorders_that_share_a_store_double_nothing(store):
    houses = [Greenhouse(store) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda house: [house.record([{}] * 5) for _ in range(4)], houses))
    assert len(houses[0].values("temperature")) == 20
    assert sum(house.recorder.tally.readings for house in houses) == 20 * 13


@pytest.mark.both_databases
def test_writes_that_read_first_take_turns(store, home):
    def count_up(_):
        with closing(open_store(home)) as own:
            for _ in range(10):
                with own.write() as connection:
                    count = connection.scalar(sa.select(sa.func.count()).select_from(schema.sources))
                    connection.execute(schema.sources.insert().values(name=str(count)))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count_up, range(4)))
    with store.read() as connection:
        assert set(connection.scalars(sa.select(schema.sources.c.name))) == set(map(str, range(40)))


@pytest.mark.both_databases
def test_a_read_sees_one_moment(store):
    # On a connection that has written before.
    with store.write() as connection:
        connection.execute(schema.sources.insert().values(name="a"))
    with store.read() as reading:
        before = reading.execute(schema.sources.select()).all()
        with store.write() as connection:
            connection.execute(schema.sources.delete())
        assert reading.execute(schema.sources.select()).all() == before


@pytest.mark.both_databases
def test_rows_come_back_as_they_went_in_and_in_code_point_order(store):
    names = ["-Nz", "-Na", "B", "_", "a", "NULL", "None", "", 'q"{,}\\', "é", "🌿", "%s", "(?, ?, ?, ?)"]
    values = [0, -1.5, 1e-300, 0.1 + 0.2, 2**40]
    rows = [(name, str(n), 2**40 + n, values[n % 5]) for name in names for n in range(100)]
    with store.write() as connection:
        insert_new(connection, schema.notices, rows[:50])
        insert_new(connection, schema.notices, rows + rows[-3:])
        stored = connection.execute(schema.notices.select().order_by("device", "name")).all()
    assert stored == sorted(rows)


@pytest.mark.both_databases
def test_sums_are_plain_numbers_and_a_huge_number_finds_nothing(store):
    time = schema.notices.c.time
    with store.write() as connection:
        insert_new(connection, schema.notices, [("a", "a", 1, 0), ("a", "b", 2, 0)])
        sums = connection.execute(sa.select(sa.func.sum(time), sa.func.avg(time))).one()
        assert [(type(each), each) for each in sums] == [(int, 3), (float, 1.5)]
        assert connection.execute(schema.pictures.select().filter_by(id=2**40)).all() == []
