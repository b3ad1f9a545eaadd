import pytest


@pytest.fixture
def bring(leafwatch, tmp_path):
    """Imports this content in Berlin's zone, and gives all that the command said."""

    def run(content, *options, name="log.csv", status=0, zone="Europe/Berlin"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return leafwatch("import", path, "--timezone", zone, *options, status=status).output

    return run


@pytest.fixture
def stored(leafwatch):
    """These fields of each stored reading."""

    def read(*fields):
        rows = leafwatch("export", "readings", "--format", "json").records()
        return [tuple(row[field] for field in fields) if fields[1:] else row[fields[0]] for row in rows]

    return read
