from datetime import timedelta

import pytest

from greenhouse.config.settings import Firebase
from greenhouse.connections.opening import open_source
from greenhouse.times import utc_now
from tests.dashboard.conftest import show  # noqa: F401
from tests.dashboard.reading import words
from tests.support.greenhouse import Greenhouse
from tests.support.lessons import REFITS, remembered_refit


@pytest.fixture
def refit_once(tmp_path_factory, monkeypatch):
    monkeypatch.setenv(REFITS, str(tmp_path_factory.getbasetemp()))
    monkeypatch.setattr("training.learning.refit", remembered_refit)


@pytest.fixture
def live(store, database, storage):
    """Reads the fake database through the real client, on a clock that starts at the present."""
    with open_source(Firebase(url=database.url, bucket=storage.name)) as source:
        house = Greenhouse(store, source)
        house.now = utc_now().replace(second=0, microsecond=0) - timedelta(minutes=1)
        yield house


@pytest.fixture
def on_screen(leafwatch, show):  # noqa: F811
    """Checks that `status` and Overview both say this, and that neither says that all is well."""

    def check(cause):
        overview = words(show("overview"))
        assert cause in leafwatch("status").output
        assert cause in overview
        assert "All is well" not in overview

    return check
