import json
import os
from contextlib import closing

import pytest
from click.testing import CliRunner
from hypothesis import settings

from dashboard.cli import main
from greenhouse.store import open_store
from tests.support.corpus import Corpus
from tests.support.database import FakeDatabase
from tests.support.rig import Rig
from tests.support.storage import StorageEmulator

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A data folder of the test's own, which commands and subprocesses find too."""
    monkeypatch.setenv("LEAFWATCH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NO_GCE_CHECK", "True")
    return tmp_path / "home"


@pytest.fixture
def store(home):
    with closing(open_store(home)) as store:
        yield store


@pytest.fixture
def database():
    with FakeDatabase() as database:
        yield database


@pytest.fixture(scope="session")
def storage_server():
    with StorageEmulator() as server:
        yield server


@pytest.fixture
def storage(storage_server, monkeypatch):
    monkeypatch.setenv("STORAGE_EMULATOR_HOST", storage_server.url)
    storage_server.empty()
    return storage_server


@pytest.fixture
def rig(database, storage):
    return Rig(database, storage)


@pytest.fixture(scope="session")
def corpus():
    return Corpus()


@pytest.fixture
def leafwatch():
    """Runs a command and checks its exit status. The result's `records()` parses JSON lines."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        result.records = lambda: [json.loads(line) for line in result.stdout.splitlines()]
        return result

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI provides the browser and the corpus, so there a skip means that something is broken."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report
