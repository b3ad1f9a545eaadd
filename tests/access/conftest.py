import pytest
from argon2 import PasswordHasher

from greenhouse.access import passwords


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    """Still argon2. A hash names its own cost, so a server in another process checks it as quickly."""
    monkeypatch.setattr(passwords, "_hasher", PasswordHasher(time_cost=1, memory_cost=64, parallelism=1))
