import json
import os
from contextlib import closing

import pytest
from click.testing import CliRunner
from hypothesis import settings

from dashboard.cli import main
from greenhouse.folder.home import DATABASE_VARIABLE
from greenhouse.store import open_store
from tests.support.corpus import Corpus
from tests.support.database import FakeDatabase
from tests.support.postgres import Cluster
from tests.support.rig import Rig
from tests.support.storage import StorageEmulator

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
# Or the tests would run on their user's own greenhouse.
os.environ.pop(DATABASE_VARIABLE, None)


def pytest_addoption(parser):
    parser.addoption(
        "--postgres", action="store_true", help="Run every test on PostgreSQL instead of SQLite."
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "both_databases: run once on SQLite and once on PostgreSQL")
    config.addinivalue_line("markers", "postgres: run on PostgreSQL alone")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("backend", ["sqlite", "postgres"], indirect=True)


@pytest.fixture(scope="session")
def cluster():
    with Cluster() as cluster:
        yield cluster


@pytest.fixture(autouse=True)
def backend(request, monkeypatch):
    """Which database holds `home`: "sqlite" or "postgres". Commands and subprocesses follow it."""
    only = request.node.get_closest_marker("postgres") or request.config.getoption("postgres")
    name = getattr(request, "param", "postgres" if only else "sqlite")
    # Empty and not absent, so that it is put back even after Streamlit has set it from secrets.
    monkeypatch.setenv(
        DATABASE_VARIABLE, request.getfixturevalue("postgres_url") if name == "postgres" else ""
    )
    return name


@pytest.fixture
def postgres_url(cluster):
    """A fresh database with the current schema. Nothing uses it until the variable names it."""
    with cluster.database() as url:
        yield url


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, backend):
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
