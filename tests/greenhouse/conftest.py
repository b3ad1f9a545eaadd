import pytest

from greenhouse.config.settings import Firebase
from greenhouse.connections.opening import open_source
from tests.support.greenhouse import Greenhouse


@pytest.fixture
def house(store):
    """Fed by the test."""
    return Greenhouse(store)


@pytest.fixture
def live(store, database, storage):
    """Reads the fake database and Storage through the real client."""
    with open_source(Firebase(url=database.url, bucket=storage.name)) as source:
        yield Greenhouse(store, source)
