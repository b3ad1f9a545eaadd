"""What a store holds, without the row numbers and times of day that differ from run to run."""

from collections import Counter
from contextlib import closing

import sqlalchemy as sa

from greenhouse.store import open_store

QUERIES = {
    "samples": "SELECT device, key, time, length(fields) FROM samples",
    "series": "SELECT device, sensor, first_time, last_time, good_time, good_value FROM series",
    "readings": "SELECT device, sensor, time, value FROM readings JOIN series ON id = series_id",
    "rollups": """SELECT device, sensor, width, r.first_time, r.last_time, low, high, size,
        round(CAST(total AS numeric), 6) FROM rollups r JOIN series ON id = series_id""",
    "pictures": """SELECT device, key, time, photo, labelled_photo, rig_label, rig_brown_percent,
        outcome, label, confidence, model FROM pictures LEFT JOIN diagnoses ON id = picture_id""",
    "photos": "SELECT hash FROM photos",
    "cases": """SELECT p.key, lead.key, claim, cause, urgent, d.label FROM case_pictures cp
        JOIN pictures p ON p.id = picture_id JOIN cases c ON c.id = cp.case_id
        JOIN pictures lead ON lead.id = lead_id LEFT JOIN decisions d ON d.id = decision_id""",
    "decisions": "SELECT case_id, kind, label, who FROM decisions",
    "heads": "SELECT crop, origin, version, active FROM heads",
    "imports": "SELECT kind, name FROM imports",
    "chores": "SELECT crop, chore FROM chores",
}


def contents(home):
    """Also checks that the store is intact."""
    with closing(open_store(home)) as store, store.read() as connection:
        if connection.dialect.name == "sqlite":
            assert connection.scalar(sa.text("PRAGMA integrity_check")) == "ok"
            assert not connection.execute(sa.text("PRAGMA foreign_key_check")).all()
        return {name: Counter(map(tuple, connection.execute(sa.text(sql)))) for name, sql in QUERIES.items()}
