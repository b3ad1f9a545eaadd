import pytest
from argon2 import PasswordHasher

from greenhouse.access import passwords
from greenhouse.access.accounts import add_person
from greenhouse.access.sign_ins import sign_in
from greenhouse.service.admission import Caller
from greenhouse.times import utc_now
from tests.dashboard.conftest import greenhouse, show  # noqa: F401


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    """Still argon2. A hash names its own cost, so a server in another process checks it as quickly."""
    monkeypatch.setattr(passwords, "_hasher", PasswordHasher(time_cost=1, memory_cost=64, parallelism=1))


@pytest.fixture
def member(store):
    """Adds a person, signs them in, and gives their browser."""

    def add(name, role):
        add_person(store, name, role, "a good password")
        return Caller(sign_in(store, name, "a good password", utc_now()))

    return add
