"""Whatever a file holds, it is stored or refused with a sentence."""

import csv
import io
import json
import zipfile
from contextlib import nullcontext, suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from data_sources import json_pages
from data_sources.clocks import resolve
from data_sources.export_file import open_export
from data_sources.keys import children, key_order, push_id
from data_sources.photo_times import written_time
from data_sources.records import Stamp
from data_sources.source import SourceError
from data_sources.stamps import as_day, is_clock, standard_stamp
from data_sources.tables.choices import Choices
from data_sources.tables.dating import date_rows
from data_sources.tables.headings import read_heading
from data_sources.tables.numbers import read_number
from data_sources.tables.remarks import Remarks
from data_sources.units import as_quantity
from greenhouse.config.settings import Settings
from greenhouse.errors import LeafwatchError
from greenhouse.files.export import reading_rows
from greenhouse.files.intake import import_file
from greenhouse.files.ledger import undo_import
from greenhouse.folder.documents import document
from greenhouse.tabular import unguarded, write_csv, write_json_lines

NOW = int(datetime(2026, 7, 1, tzinfo=UTC).timestamp())
# PostgreSQL packs a text before it measures it for an index.
LONG = "".join(chr(0x4E00 + number * number % 20_000) for number in range(1500))
ODD = [
    "\0",
    "a\0b",
    "\ud800",
    "\udc00x",
    "²",
    "٣",
    "ǅ",
    "\n",
    '"',
    "\\",
    "#",
    "=1",
    "*",
    " ",
    "9" * 400,
    LONG,
]
TIMES = [
    *("2026-06-13", "2026-06-13 08:00", "2026-06-13_08-03", "2026-10-25 02:30", "13/06/2026", "01/02/03"),
    *(
        "0001-01-01 00:00+14:00",
        "0001-01-01T00:00Z",
        "9999-12-31 24:00",
        "9999-12-31T23:59-12:00",
        "0000-00-00",
    ),
    *("08:00", "24:00", "1780000000", "99999999999999", "45000", "2025", "06"),
]
NUMBERS = [
    "0",
    "1",
    "23.5",
    "1,5",
    "1.234",
    "1e308",
    "-1e308",
    "1e999",
    "1e308 °F",
    "1e308 klx",
    "nan",
    "on",
    "",
]
NAMES = ["temp", "hum", "fan", "lux", "x", "time", "date", "device", "sensor", "value", "unit", "x (m)", "_"]
MARKS = [*"-/.:_ ,Tz+h()%", "am", "Jun", "Mon", "utc", "12", "30", "2026", "1"]
SCRAPS = st.lists(st.sampled_from([*ODD, *TIMES, *NUMBERS, *MARKS]) | st.text(max_size=2), max_size=8).map(
    "".join
)

KEYS = st.sampled_from([*NAMES, *ODD, *TIMES, "", "timestamp", "filename", "brown_percentage"])
VALUES = st.sampled_from(
    [
        *ODD,
        *TIMES,
        *NUMBERS,
        None,
        True,
        0,
        24.5,
        1e308,
        -1e308,
        10**400,
        2**64,
        NOW - 99,
        float("nan"),
        "gs://b/\0",
    ]
)
FLAT = st.lists(VALUES, max_size=3) | st.dictionaries(KEYS, VALUES, max_size=3)
TREES = VALUES | FLAT | st.lists(FLAT, max_size=2) | st.dictionaries(KEYS, FLAT, max_size=2)
RECORDS = st.builds(
    lambda usual, odd: usual | odd,
    st.sampled_from([{"temp": 20}, {"hum": 60, "timestamp": "2026-06-13_08-00"}, {"filename": "a.jpg"}]),
    st.dictionaries(KEYS, TREES, max_size=4),
)
LISTS = st.dictionaries(KEYS | st.integers(1, 9).map(lambda n: push_id(NOW - 180 * n)), RECORDS, max_size=5)
ROOTS = st.sampled_from(["log", "SensorsData", "brown_spots_percentage", "next_photo_estimate"]) | KEYS
EXPORTS = st.dictionaries(ROOTS, LISTS | RECORDS | st.dictionaries(KEYS, LISTS, max_size=2), max_size=3)
CELLS = st.sampled_from([*ODD, *TIMES, *NUMBERS * 3, *NAMES])

with_fixtures = settings(suppress_health_check=list(HealthCheck))
through_the_store = settings(with_fixtures, max_examples=settings().max_examples // 5)


@given(SCRAPS)
def test_no_text_breaks_a_parser(text):
    zone = ZoneInfo("Europe/Berlin")
    is_clock(text), as_day(text, True), read_heading(text)
    number = read_number(text)
    numbers = [as_quantity(text)[0] or 0, *(number.values.values() if number else [])]
    assert all(abs(each) < float("inf") for each in numbers)
    moments = [resolve(Stamp(standard_stamp(text, True, local=local)), zone, NOW) for local in (True, False)]
    times = [moment.time for moment in moments if moment]
    with suppress(SourceError):
        texts = [text, written_time(f"{text}.jpg", b"")]
        times += date_rows(texts, [0, 0], zone=zone, order=None, now=NOW, remarks=Remarks(), skip=slice)
    assert all(1_200_000_000 < time < NOW + 86400 for time in times if time)


def stored_or_refused(store, home, path):
    for mapping in home.glob("mappings/*"):
        mapping.unlink()
    try:
        receipt = import_file(store, path.name, path, Choices(), Settings(), NOW)
    except SourceError:
        receipt = None
    json.dumps(list(reading_rows(store, UTC)), allow_nan=False, ensure_ascii=False).encode()
    if receipt and receipt.number:
        undo_import(store, receipt.number)
    assert list(reading_rows(store, UTC)) == []


@pytest.mark.both_databases
@through_the_store
@given(tree=EXPORTS)
def test_any_export_is_stored_and_undone_or_refused(store, home, tmp_path, tree):
    (tmp_path / "any.json").write_text(json.dumps(tree))
    stored_or_refused(store, home, tmp_path / "any.json")


@pytest.mark.both_databases
@through_the_store
@given(
    headings=st.lists(st.sampled_from([*NAMES * 3, *ODD]), min_size=1, max_size=4),
    rows=st.lists(st.tuples(st.sampled_from(TIMES[:4] * 5 + TIMES), st.lists(CELLS, max_size=4)), max_size=6),
)
def test_any_table_is_stored_and_undone_or_refused(store, home, tmp_path, headings, rows):
    with (tmp_path / "any.csv").open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file).writerows(
            [["time", *headings], *([time, *cells[: len(headings)]] for time, cells in rows)]
        )
    stored_or_refused(store, home, tmp_path / "any.csv")


@pytest.mark.parametrize("cell", [b"45000.5", b"23.5"], ids=["time", "value"])
@pytest.mark.parametrize("number", [b"9" * 400, b"1e999", b"-1e308", b"2958466", b"x"], ids=lambda n: n[:8])
def test_a_workbook_with_an_absurd_number_is_stored_or_refused(store, home, tmp_path, cell, number):
    book = Workbook()
    for row in (["time", "x"], [45000.5, 23.5], [45001, 20]):
        book.active.append(row)
    book.active["A2"].number_format = "yyyy-mm-dd hh:mm"
    book.save(content := io.BytesIO())
    with zipfile.ZipFile(content) as whole, zipfile.ZipFile(tmp_path / "any.xlsx", "w") as changed:
        for name in whole.namelist():
            changed.writestr(name, whole.read(name).replace(cell, number))
    stored_or_refused(store, home, tmp_path / "any.xlsx")


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("usual", "absurd", "refused"),
    [
        ("interval_seconds = 180", f"interval_seconds = {10**18}", True),
        ("interval_seconds = 180", f"date_levels = {10**12}", True),
        ('device = "rig"', r'device = "\u0000"', True),
        ('sensor = "ph"', 'sensor = "ph", scale = 1e308', False),
        ('sensor = "ph"', r'sensor = "\u0000"', False),
    ],
)
def test_a_mapping_with_an_absurd_value_is_followed_or_named(store, tmp_path, usual, absurd, refused):
    path = tmp_path / "log.json"
    path.write_text(json.dumps({"log": {push_id(NOW - 180 * step): {"ph": 6} for step in (1, 2)}}))
    import_file(store, path.name, path, Choices(), Settings(), NOW)
    mapping = document(store.home, "mappings/export-1.toml")
    assert usual in mapping.read()
    mapping.write(mapping.read().replace(usual, absurd))
    with pytest.raises(LeafwatchError, match="export-1") if refused else nullcontext():
        import_file(store, path.name, path, Choices(), Settings(), NOW)
    assert len(json.loads(json.dumps(list(reading_rows(store, UTC)), allow_nan=False))) == 2


def as_maps(node):
    if not isinstance(node, dict | list):
        return repr(node)
    return {key: as_maps(child) for key, child in children(node).items() if child is not None}


@with_fixtures
@given(
    tree=st.dictionaries(KEYS, TREES),
    indent=st.sampled_from([None, 2]),
    cut=st.integers(0, 300),
    page=st.integers(5, 200),
)
@example(tree={"a": [1.5e10, None, 2] * 9}, indent=None, cut=0, page=8)
def test_an_export_read_in_pages_is_the_one_read_whole(monkeypatch, tmp_path, tree, indent, cut, page):
    monkeypatch.setattr(json_pages, "PAGE_CHARACTERS", page)
    text = json.dumps(tree, indent=indent)
    (tmp_path / "any.json").write_text(text)
    with open_export(tmp_path / "any.json") as export:
        assert as_maps(export.get("")) == as_maps(tree)
        keys = sorted(tree, key=key_order)
        assert [key for key, _ in export.records("")] == keys
        for place, key in enumerate(keys):
            assert list(export.first("", 2, key)) == keys[place : place + 2]
            assert list(export.last("", 2, key)) == keys[: place + 1][-2:]
    damaged = text[:cut] + text[cut + 1 :]
    (tmp_path / "any.json").write_text(damaged)
    try:
        json.loads(damaged)
    except ValueError:
        with pytest.raises(SourceError, match="not whole JSON"), open_export(tmp_path / "any.json"):
            pass


@given(st.lists(st.tuples(SCRAPS, st.sampled_from([1, 1.0, True, None, -2.5]))), st.booleans())
def test_written_rows_read_back_with_the_standard_library(cells, comma):
    rows = [{"text": text, "number": number} for text, number in cells]
    write_json_lines(rows, lines := io.StringIO())
    assert lines.getvalue() == "".join(json.dumps(row) + "\n" for row in rows)
    write_csv(rows, ["text", "number"], table := io.StringIO(newline=""), decimal_comma=comma)
    table.seek(0)
    _, *read = csv.reader(table, delimiter=";" if comma else ",")
    assert [(unguarded(text), number.replace(",", ".")) for text, number in read] == [
        (text, "" if number is None else str(number)) for text, number in cells
    ]
