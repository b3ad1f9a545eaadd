"""Turns a file's bytes into numbered rows of cells."""

import csv
import io
import json
import re
import sys
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from functools import cache
from itertools import islice
from typing import Any

from data_sources.source import SourceError
from data_sources.tables.choices import UnsettledError
from data_sources.values import as_number

# Only a workbook has cells that are numbers already. An empty cell is "".
Cell = str | float
Row = tuple[int, tuple[Cell, ...]]

SEPARATORS = "\t;,|"
MAX_COLUMNS = 500
# Under the library's limit for a cell, which only a stray quote can then reach.
MAX_LINE = 100_000
# Excel's own limit.
MAX_SHEET_ROWS = 1_048_576
MAX_UNPACKED_BYTES = 300_000_000
WORKBOOK_START = b"PK\x03\x04"
OLD_WORKBOOK_START = b"\xd0\xcf\x11\xe0"
JSON_LINES = re.compile(rb'\{"time": "[^"]*", "device": ')
_DAMAGED = "The file is not a whole Excel workbook; save it again as .xlsx or as CSV."


def text_rows(content: bytes, encoding: str | None, separator: str) -> Iterator[Row]:
    reader = csv.reader(_lines(content, encoding), delimiter=separator, skipinitialspace=True)
    # Most cells of a long table repeat, and sharing them saves most of the memory.
    tidy = cache(_tidy)
    line = 1
    try:
        for cells in reader:
            yield line, tuple(map(tidy, cells))
            line = reader.line_num + 1
    except csv.Error:
        raise SourceError(
            f"Line {line} has a quote that is never closed, or is not CSV; repair it."
        ) from None


def json_rows(content: bytes) -> Iterator[Row]:
    """Leafwatch's own `--format json`, as the cells that its CSV would have."""
    names: tuple[str, ...] = ()
    for line, text in enumerate(_lines(content, None), 1):
        try:
            fields = dict(json.loads(text)) if text.strip() else {}
        except (ValueError, TypeError, RecursionError):
            raise SourceError(f"Line {line} is not one JSON object; export the file again.") from None
        if not names:
            names = tuple(fields)
            yield 0, names
        yield line, tuple(_json_cell(fields.get(name)) for name in names)


def sheet_rows(content: bytes) -> dict[str, Iterator[Row]]:
    """The visible sheets by name. A formula gives the value that it had when it was saved."""
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist) > MAX_UNPACKED_BYTES:
            raise SourceError(
                f"The workbook unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB; save it as CSV."
            )
        # It warns of every style and extension that it does not keep.
        warnings.filterwarnings("ignore", module="openpyxl")
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except SourceError:
        raise
    except Exception:
        # The library passes on whatever its zip and XML readers raise.
        raise SourceError(_DAMAGED) from None
    return {sheet.title: _sheet(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"}


def _tidy(cell: str) -> str:
    return cell.strip().strip("\0")


def _lines(content: bytes, encoding: str | None) -> Iterator[str]:
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding or "utf-8-sig", newline="")
        while line := text.readline(MAX_LINE + 1):
            if len(line) > MAX_LINE:
                raise SourceError(f"The file has a line of over {MAX_LINE:,} characters; shorten it.")
            yield line
    except UnicodeError:
        cause = f"The file is not text in {encoding or 'UTF-8'}"
        raise UnsettledError(cause, "encoding", "cp1252", "utf-16") from None


def _json_cell(value: Any) -> Cell:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return " ".join(value)
    return "" if value is None else sys.intern(value if isinstance(value, str) else json.dumps(value))


def _sheet(sheet: Any) -> Iterator[Row]:
    # Some programs state a size that is too small.
    sheet.reset_dimensions()
    line = 0
    try:
        for line, cells in enumerate(islice(sheet.iter_rows(), MAX_SHEET_ROWS + 1), 1):
            yield line, tuple(map(_sheet_cell, cells[: MAX_COLUMNS + 1]))
    except Exception:
        raise SourceError(_DAMAGED) from None
    if line > MAX_SHEET_ROWS:
        raise SourceError(f"The sheet has over {MAX_SHEET_ROWS:,} rows; save it as CSV.")


def _sheet_cell(cell: Any) -> Cell:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value)
        case int() | float() if cell.number_format.endswith("%") and not cell.number_format.endswith("\\%"):
            return f"{100 * value:.9e}%"
        case int() | float():
            number = as_number(value)
            return "#NUM!" if number is None else number
        case datetime():
            # Stored as a fraction of a day, a whole minute can come back a moment early.
            return str((value + timedelta(seconds=0.5)).replace(microsecond=0)).removesuffix(" 00:00:00")
        case time():
            return str(timedelta(seconds=round(_seconds_of(value))))
    return str(value).strip()


def _seconds_of(clock: time) -> float:
    return 3600 * clock.hour + 60 * clock.minute + clock.second + clock.microsecond / 1e6
