"""Runs commands in a process of their own, and kills it at a chosen step of its work."""

import multiprocessing
import os
import pkgutil
import signal
import sys
from types import ModuleType
from typing import NamedTuple

import pytest
import sqlalchemy as sa
from click.testing import CliRunner

import data_sources
import greenhouse
from dashboard.cli import main
from tests.support.lessons import remembered_refit
from training import learning

_forks = multiprocessing.get_context("forkserver")
# Loaded once, so that a process costs only its work.
_forks.set_forkserver_preload(
    [
        __name__,
        *(f"dashboard.cli.{name}" for name in ("record", "import_files", "review", "learn")),
        *(
            module.name
            for package in (data_sources, greenhouse)
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        ),
        *("firebase_admin.storage", "onnxruntime", "sqlalchemy.dialects.sqlite", "psycopg"),
    ]
)


class Run(NamedTuple):
    exit_code: int
    # How many of the commands said that they had succeeded.
    acknowledged: int
    # For each step taken, whether it changed something.
    steps: list[bool]


def run(commands, kill_at=None):
    """A step is the end of a statement, either side of a commit, or the moment before a file is replaced."""
    ours, theirs = _forks.Pipe(duplex=False)
    process = _forks.Process(target=_work, args=(commands, dict(os.environ), kill_at, theirs))
    # The child would run the main script, which may by now be a page that Streamlit has put there.
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "__main__", ModuleType("__main__"))
        process.start()
    theirs.close()
    acknowledged, steps = ours.recv()
    process.join()
    return Run(process.exitcode, acknowledged, steps)


def _work(commands, environment, kill_at, pipe):
    os.environ.update(environment)
    learning.refit = remembered_refit
    acknowledged, steps, committing = 0, [], set()

    def step(changes):
        if len(steps) == kill_at:
            pipe.send((acknowledged, steps))
            os.kill(os.getpid(), signal.SIGKILL)
        steps.append(changes)

    @sa.event.listens_for(sa.Engine, "after_cursor_execute")
    def executed(_connection, _cursor, statement, *_):
        step(statement.lstrip().startswith(("INSERT", "UPDATE", "DELETE")))

    @sa.event.listens_for(sa.Engine, "commit")
    def before_commit(connection):
        committing.add(connection.connection.dbapi_connection)
        step(True)

    @sa.event.listens_for(sa.Pool, "checkin")
    def after_commit(connection, _):
        if connection in committing:
            committing.remove(connection)
            step(True)

    sys.addaudithook(lambda event, _: step(True) if event == "os.rename" else None)
    for command in commands:
        result = CliRunner().invoke(main, command, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        acknowledged += 1
    pipe.send((acknowledged, steps))
