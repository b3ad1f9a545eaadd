import pytest

from greenhouse.connection import open_source
from greenhouse.settings import Firebase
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
