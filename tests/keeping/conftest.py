import shutil
from contextlib import closing

import pytest

from greenhouse.keeping.backing_up import back_up
from greenhouse.store import open_store
from greenhouse.times import utc_now
from tests.support.stored import FIXTURES, unpack


@pytest.fixture(scope="session")
def backed_up(tmp_path_factory):
    """A folder with an upgraded greenhouse in `home`, and its backup."""
    folder = tmp_path_factory.mktemp("backed-up")
    with closing(open_store(unpack(FIXTURES[0], folder))) as store:
        back_up(store, folder / "whole.backup", utc_now())
    return folder


@pytest.fixture
def backup(backed_up, tmp_path):
    return shutil.copy(backed_up / "whole.backup", tmp_path / "whole.backup")


@pytest.fixture
def free_space(monkeypatch):
    """Call it with the bytes that every disk is to have free."""

    def leave(free):
        usage = shutil.disk_usage(".")._replace(free=free)
        monkeypatch.setattr(shutil, "disk_usage", lambda _folder: usage)

    return leave
