from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from greenhouse.errors import LeafwatchError
from greenhouse.home import STORE_FILE
from greenhouse.store import open_store, schema
from tests.support.greenhouse import Greenhouse


def test_the_migrations_build_the_schema(store):
    for module in Path(schema.__file__).parent.glob("*_schema.py"):
        import_module(f"greenhouse.store.{module.stem}")
    with store.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_a_store_from_a_newer_release_is_refused(store, home):
    with store.write() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(LeafwatchError, match="newer Leafwatch"):
        open_store(home)


def test_a_damaged_store_is_named_and_left_alone(home):
    home.mkdir()
    (home / STORE_FILE).write_bytes(b"not a database" * 100)
    with pytest.raises(LeafwatchError, match=STORE_FILE):
        open_store(home)
    assert (home / STORE_FILE).read_bytes() == b"not a database" * 100


def test_a_write_that_fails_leaves_nothing(store):
    def write():
        with store.write() as connection:
            connection.execute(schema.sources.insert().values(name="a"))
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write()
    with store.read() as connection:
        assert connection.execute(sa.select(schema.sources)).all() == []


def test_recorders_that_share_a_store_double_nothing(store):
    houses = [Greenhouse(store) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda house: [house.record([{}] * 5) for _ in range(4)], houses))
    assert len(houses[0].values("temperature")) == 20
    assert sum(house.recorder.tally.readings for house in houses) == 20 * 13
