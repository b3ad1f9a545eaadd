"""Stores a small greenhouse with the present code, for every later release to open.

Run `python -m tests.keeping.make_fixture tests/keeping/fixtures` once for each released revision.
"""

import io
import os
import sys
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import sqlalchemy as sa
from click.testing import CliRunner

from dashboard.cli import main
from data_sources.simulation.leaves import draw_leaf
from greenhouse.alerting.checking import check_alerts
from greenhouse.alerting.records import acknowledge, open_alerts
from greenhouse.config.settings import load_settings, update_settings
from greenhouse.connections.opening import current_layout, open_source
from greenhouse.judging.rejudging import choose_policy
from greenhouse.judging.uploads import save_upload
from greenhouse.photos.heads import adopt_head
from greenhouse.photos.pictures import list_pictures
from greenhouse.polling.recorder import Recorder
from greenhouse.readings.diary import add_entry
from greenhouse.store import open_store
from inference import Policy
from inference.heads import shipped_head
from tests.support.database import FakeDatabase
from tests.support.rig import Rig
from training.lesson import Lesson

START = datetime(2026, 6, 1, 3, tzinfo=UTC)
PASSWORD = "a fixture's password"
LOG = "time,temperature,humidity\n2026-05-01 10:00,18.5,61\n2026-05-01 10:10,19.5,62\n"


def leafwatch(*arguments):
    result = CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output


def leaf(seed):
    buffer = io.BytesIO()
    draw_leaf(seed, lesion_percent=8).photo.resize((320, 240)).save(buffer, "JPEG")
    return buffer.getvalue()


def record(store, home, database, photos):
    """An hour of reports, with one fault and a heat wave, and two frames."""
    rig = Rig(database)
    rig.report(START)
    for seed in (1, 2):
        name = rig.photograph(START - timedelta(hours=seed), brown=2.5 * seed)
        (photos / name).write_bytes(leaf(seed))
    firebase = {"url": database.url, "photo_folder": str(photos)}
    update_settings(home, timezone="Asia/Jakarta", targets={"temperature": {"high": 31}}, firebase=firebase)
    settings, now = load_settings(home), START
    with open_source(settings.firebase) as source:
        layout = current_layout(home, source, settings, int(START.timestamp()))
        recorder = Recorder(store, replace(source, layout=layout), settings, clock=lambda: now)
        for step in range(20):
            now = START + timedelta(minutes=3 * step)
            rig.report(now, temperature=28 + step / 4, humidity=70 + step, moisture=-1 if step == 5 else 55)
            while recorder.step():
                pass
    check_alerts(store, settings, now)
    acknowledge(store, open_alerts(store)[0].id, now)
    return now


def add_small_head(store):
    """The shipped one with fewer samples, in place of a learned one, which takes over 2 MB."""
    shipped = shipped_head("tomato")
    few = {name: getattr(shipped, name)[::100] for name in ("samples", "sample_classes", "sample_notes")}
    numbers = dict.fromkeys(Lesson.model_fields, 0) | {"cases": 20, "new_classes": [], "waiting_classes": {}}
    with store.write() as connection:
        adopt_head(connection, replace(shipped, **few), "learned", Lesson(**numbers).model_dump_json())


def fill(home):
    """The working folder is left with the rig's photos and a log, under names that tell of no machine."""
    photos = Path("photos")
    photos.mkdir()
    with closing(open_store(home)) as store, FakeDatabase() as database:
        add_small_head(store)
        choose_policy(store, "tomato", Policy(1.01, 1.01))
        now = record(store, home, database, photos)
        add_entry(store, "sprayed", now, note="Copper, Süd row")
        upload = save_upload(store, leaf(3), "leaf.jpg", "tomato", plant="Row 2", note="Spots", now=now)
        frame = list_pictures(store, "frame")[0]
        leafwatch("review", "decide", upload.case_id, "healthy", "--by", "Ana")
        leafwatch("review", "undo", upload.case_id, "--by", "Ana")
        leafwatch("review", "decide", frame.case_id, "early_blight", "--advice", "Prune", "--by", "Ana")
        Path("shed.csv").write_text(LOG)
        leafwatch("import", "shed.csv", "--device", "shed")
        if find_spec("greenhouse.access"):
            from greenhouse.access.accounts import add_person

            add_person(store, "Ana", "admin", PASSWORD)
        with store.read() as connection:
            return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))


def make(folder):
    with TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        os.environ.update(LEAFWATCH_HOME=str(home), LEAFWATCH_DATABASE_URL="")
        os.chdir(scratch)
        revision = fill(home)
        with ZipFile(folder / f"{revision}.zip", "x", ZIP_DEFLATED) as archive:
            for path in [home / "leafwatch.db", *home.rglob("*.toml")]:
                archive.write(path, f"home/{path.relative_to(home).as_posix()}")
            if "backup" in main.list_commands(None):
                leafwatch("backup", "made.backup")
                archive.write("made.backup")
        os.chdir(folder)


if __name__ == "__main__":
    make(Path(sys.argv[1]).absolute())
