import pytest

from tests.support.greenhouse import Greenhouse


@pytest.fixture
def house(store):
    """A rig that has been well for half an hour, at 07:30 on its own clock."""
    house = Greenhouse(store)
    house.record([{}] * 10)
    assert house.alerts() == []
    return house
