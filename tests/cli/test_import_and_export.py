import csv
import io
import json
from datetime import UTC, datetime, timedelta

import pytest
from PIL import Image

from data_sources import export_file
from greenhouse.judging.uploads import save_upload
from tests.support.rig import UID

TAKEN = datetime(2025, 6, 20, 7, 30, tzinfo=UTC)


@pytest.fixture
def export(rig, database, tmp_path):
    rig.report(TAKEN + timedelta(minutes=3), kalium=65535, temperature=-2.5)
    rig.photograph(TAKEN)
    path = tmp_path / "export.json"
    path.write_text(json.dumps(database.root))
    return path


def readings(leafwatch, *options):
    return leafwatch("export", "readings", "--format", "json", *options).records()


def test_an_export_is_imported_once_and_is_not_taken_for_a_live_rig(leafwatch, export):
    assert "Added 13 readings (1 sensor fault), 1 frame." in leafwatch("import", export).stdout
    assert "Nothing new." in leafwatch("import", export).stdout
    rows = readings(leafwatch)
    assert {"time": "2025-06-20T14:33:00+07:00", "device": UID, "sensor": "potassium", "value": None} in rows
    assert len(rows) == 13
    (frame,) = leafwatch("export", "frames", "--format", "json").records()
    assert (frame["time"], frame["rig_brown_percent"], frame["outcome"]) == (
        "2025-06-20T14:30:00+07:00",
        3.8125,
        None,
    )
    assert leafwatch("status", "--format", "json").records()[0]["state"] == "no_data"


def test_an_import_and_a_sync_of_one_rig_double_nothing(leafwatch, export, database):
    leafwatch("import", export)
    leafwatch("connect", database.url)
    assert leafwatch("sync").stdout == "Nothing new.\n"


def test_importing_again_corrects_the_zone(leafwatch, export):
    leafwatch("import", export, "--timezone", "Europe/Berlin")
    assert {row["time"] for row in readings(leafwatch)} == {"2025-06-20T14:33:00+02:00"}
    assert "Moved 1 stored record" in leafwatch("import", export, "--timezone", "Asia/Bangkok").stdout
    assert [row["time"] for row in readings(leafwatch)] == ["2025-06-20T14:33:00+07:00"] * 13


def test_an_exports_photos_can_come_from_a_folder(leafwatch, export, corpus, tmp_path):
    (tmp_path / "photo_2025-06-20_14-30.jpg").write_bytes(corpus.jpegs(1)[0])
    assert "Added 1 photo." in leafwatch("import", export, "--photos", tmp_path).stdout
    assert leafwatch("export", "frames", "--format", "json").records()[0]["outcome"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not whole JSON"),
        (b'{"SensorsData": {', "line 1"),
        (b"\xff\xd8\xff\xe0 a photo", "not JSON"),
        (b"[" * 100_000, "nests deeper"),
        (b'{"users": {"a": 1}}', "no readings"),
        (b" " * 200_001, "is over"),
        (None, "cannot be opened"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_stops_no_other(leafwatch, export, tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(export_file, "MAX_EXPORT_BYTES", 200_000)
    if content is not None:
        (tmp_path / "bad.json").write_bytes(content)
    message = leafwatch("import", tmp_path / "bad.json", export, status=1).stderr.splitlines()[0]
    assert "bad.json" in message
    assert cause in message
    assert len(readings(leafwatch)) == 13


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_saved_again_on_windows_reads_the_same(leafwatch, export, encoding):
    export.write_text(export.read_text(), encoding=encoding)
    assert "Added 13 readings" in leafwatch("import", export).stdout


def test_a_range_is_read_in_the_greenhouses_zone(leafwatch, export):
    leafwatch("import", export)
    assert len(readings(leafwatch, "--from", "2025-06-20T14:33", "--until", "2025-06-21")) == 13
    assert readings(leafwatch, "--until", "2025-06-20T14:33") == []
    leafwatch("export", "readings", "--from", "June", status=2)


def test_text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers(leafwatch, export, store):
    def table(what):
        return list(csv.DictReader(io.StringIO(leafwatch("export", what).stdout)))

    leafwatch("import", export)
    save_upload(store, Image.new("RGB", (300, 300), "green"), "@leaf.jpg", "tomato", note="=1+1")
    (upload,) = table("uploads")
    assert (upload["file"], upload["note"]) == ("'@leaf.jpg", "'=1+1")
    values = {row["sensor"]: row["value"] for row in table("readings")}
    assert (values["temperature"], values["potassium"], values["grow_light"]) == ("-2.5", "", "1")


def test_names_from_the_database_cannot_steer_the_terminal(leafwatch, tmp_path):
    tree = {"SensorsData": {"\x9b2J": {"\x1b(0": 1, "timestamp": "2025-06-20_14-30"}, "\x1bc\ud800": {}}}
    (tmp_path / "odd.json").write_text(json.dumps(tree))
    said = leafwatch("import", tmp_path / "odd.json").output + leafwatch("status").output
    assert "\ufffd(0" in said
    assert not {"\x1b", "\x9b"} & set(said)
