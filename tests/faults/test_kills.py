"""SIGKILL at seeded points: 100 times on SQLite, and some more on PostgreSQL."""

import json
import os
import random
import shutil
import signal
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest
import sqlalchemy as sa
from click.testing import CliRunner

from dashboard.cli import main
from greenhouse.config.settings import Firebase, update_settings
from greenhouse.folder.home import DATABASE_VARIABLE
from greenhouse.judging.uploads import save_upload
from greenhouse.review.queue import waiting_cases
from greenhouse.store import open_store
from greenhouse.times import utc_now
from tests.support.cases import doubtful_uploads
from tests.support.contents import contents
from tests.support.killing import run
from tests.support.lessons import decide, stripes
from tests.support.rig import stamp

pytestmark = pytest.mark.both_databases

ONLY_GROW = ("samples", "readings", "photos", "decisions", "imports")


@pytest.fixture
def survives(request, home, backend, tmp_path, monkeypatch):
    """Kills these commands again and again, each time on a copy of the home as it now is."""
    original = os.environ[DATABASE_VARIABLE]

    @contextmanager
    def copy():
        folder = shutil.copytree(home, tmp_path / "copy")
        monkeypatch.setenv("LEAFWATCH_HOME", str(folder))
        if backend == "postgres":
            cluster, name = request.getfixturevalue("cluster"), sa.make_url(original).database
            # A template must have no connections, and the settings keep some.
            cluster.execute(
                f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
            )
            with cluster.database(template=name) as url:
                monkeypatch.setenv(DATABASE_VARIABLE, url)
                yield folder
        else:
            yield folder
        shutil.rmtree(folder)

    def check(commands, kills):
        commands = [[str(word) for word in command] for command in commands]
        with copy() as folder:
            whole = run(commands)
        with copy() as folder:
            stages = [contents(folder)]
            for command in commands:
                assert CliRunner().invoke(main, command, catch_exceptions=False).exit_code == 0
                stages.append(contents(folder))
        assert whole.exit_code == 0

        # From the first change to the last, and more often where something changes.
        changes = [index for index, changed in enumerate(whole.steps) if changed]
        chance, kills = random.Random(7), kills if backend == "sqlite" else 2
        points = chance.sample(changes, min(len(changes), kills - kills // 3))
        others = [index for index in range(changes[0], changes[-1]) if index not in points]
        points += chance.sample(others, kills - len(points))
        half_done = 0
        for point in sorted(points):
            with copy() as folder:
                killed = run(commands, kill_at=point)
                assert killed.exit_code == -signal.SIGKILL, point
                left = contents(folder)
                half_done += left != stages[0]
                for table in ONLY_GROW:
                    assert stages[killed.acknowledged][table] <= left[table] <= stages[-1][table], (
                        point,
                        table,
                    )
                for command in commands[killed.acknowledged :]:
                    result = CliRunner().invoke(main, command, catch_exceptions=False)
                    assert result.exit_code == 0 or "no decision to undo" in result.output, result.output
                assert contents(folder) == stages[-1], point
        assert half_done or backend == "postgres"
        return stages[-1]

    return check


def fill(rig, photos):
    """The stock rig with a logger beside it."""
    now = utc_now() - timedelta(minutes=10)
    rig.fill(now, photos)
    for index in range(40):
        time = now - timedelta(minutes=20 * index)
        rig.database.push("shed/log", {"temperature": 20 + index / 10, "ts": int(time.timestamp())}, time)


def test_sync(survives, home, rig, corpus):
    fill(rig, corpus.jpegs(2, setting="field"))
    update_settings(home, firebase=Firebase(url=rig.database.url, bucket=rig.storage.name))
    open_store(home).close()
    end = survives([["sync"]], kills=20)
    assert (len(end["samples"]), len(end["cases"])) == (41, 2)


def test_import(survives, home, rig, corpus, tmp_path):
    fill(rig, [None] * 3)
    export, table, folder = tmp_path / "export.json", tmp_path / "log.csv", tmp_path / "camera"
    export.write_text(json.dumps(rig.database.root))
    rows = (
        f"2026-06-{1 + hour // 24:02} {hour % 24:02}:00,{20 + hour % 7},{60 + hour % 9}" for hour in range(60)
    )
    table.write_text("\n".join(["time,temperature,humidity", *rows]))
    folder.mkdir()
    for days, photo in enumerate(corpus.jpegs(2, setting="field"), 2):
        (folder / f"photo_{stamp(utc_now() - timedelta(days=days))}.jpg").write_bytes(photo)
    open_store(home).close()
    end = survives([["import", path] for path in (table, export, folder)], kills=25)
    assert (end["imports"].total(), len(end["pictures"])) == (3, 5)


def test_review(survives, home, corpus):
    with closing(open_store(home)) as store:
        doubtful_uploads(store, corpus, 3)
        first, second, third = (case.id for case in waiting_cases(store))
    actions = [
        ["decide", first, "early_blight"],
        ["decide", second, "healthy"],
        ["undo", first],
        ["decide", first, "late_blight"],
        ["decide", third, "unusable"],
    ]
    end = survives([["review", *action, "--by", "Ana"] for action in actions], kills=40)
    assert end["decisions"].total() == len(actions)


def test_learn(survives, home, corpus, refit_once):
    with closing(open_store(home)) as store:
        decide(store, stripes(corpus)[:12], "Yellow stripe")
        for path in stripes(corpus)[12:15]:
            save_upload(store, path, path.name, "tomato")
    end = survives([["learn"]], kills=15)
    assert end["heads"].total() == 1
    assert sum("learned" in picture[-1] for picture in end["pictures"]) == 3
