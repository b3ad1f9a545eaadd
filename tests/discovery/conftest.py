import json

import pytest


@pytest.fixture
def rows(leafwatch):
    """Every stored reading as (time, device, sensor, value)."""

    def read():
        records = leafwatch("export", "readings", "--format", "json").records()
        return [(row["time"], row["device"], row["sensor"], row["value"]) for row in records]

    return read


@pytest.fixture
def imported(leafwatch, tmp_path):
    """Imports a tree as an export, and gives what the command said."""

    def run(tree, zone="UTC", name="export.json"):
        (tmp_path / name).write_text(json.dumps(tree))
        return leafwatch("import", tmp_path / name, "--timezone", zone).output

    return run


@pytest.fixture
def synced(leafwatch, database):
    """Serves a tree, connects and syncs, and gives what `connect` said."""

    def run(tree, zone="UTC"):
        database.set("", tree)
        said = leafwatch("connect", database.url, "--timezone", zone).output
        leafwatch("sync")
        return said

    return run
