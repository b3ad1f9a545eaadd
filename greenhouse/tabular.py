"""Writes rows as CSV that is safe to open in a spreadsheet, or as one JSON object a line."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, TextIO

# Text that has apostrophes before a formula gets one more, so that taking one off always restores it.
_FORMULA = re.compile(r"[' ]*[-=+@\t\r\n]")
_CLOCK_COLUMN = "local_time"
READING_COLUMNS = ["time", "device", "sensor", "value"]
REMEMBERED_CELLS = 20_000


def write_json_lines(rows: Iterable[Mapping[str, Any]], file: TextIO) -> None:
    joined = _joiner(lambda name, value: f"{json.dumps(name)}: {json.dumps(value)}", ", ")
    file.writelines(f"{{{joined(row, row.values())}}}\n" for row in rows)


def write_csv(
    rows: Iterable[Mapping[str, Any]], columns: Sequence[str], file: TextIO, *, decimal_comma: bool = False
) -> None:
    """`file` must not translate line endings. Decimal commas come with semicolons between the cells."""
    separator = ";" if decimal_comma else ","
    joined = _joiner(partial(_cell, separator=separator), separator)
    file.write(joined(columns) + "\r\n")
    file.writelines(joined([row[column] for column in columns]) + "\r\n" for row in rows)


def write_spreadsheet(
    rows: Iterable[Mapping[str, Any]], columns: Sequence[str], file: TextIO, *, decimal_comma: bool
) -> None:
    """CSV for Excel, which needs a mark to know UTF-8, and takes no time with an offset for a date."""
    file.write("\N{BYTE ORDER MARK}")
    if "time" in columns:
        columns = [*columns, _CLOCK_COLUMN]
        rows = ({**row, _CLOCK_COLUMN: row["time"][:19].replace("T", " ")} for row in rows)
    write_csv(rows, columns, file, decimal_comma=decimal_comma)


def unguarded(text: str) -> str:
    """A cell's text without the apostrophe that kept it from running as a formula."""
    return text.removeprefix("'") if _FORMULA.match(text) else text


def _joiner(write: Callable[..., str], separator: str) -> Callable[..., str]:
    """Most cells repeat, and looking one up is several times quicker than writing it."""
    remembered = lru_cache(REMEMBERED_CELLS, typed=True)(write)

    def joined(*cells: Iterable[Any]) -> str:
        try:
            return separator.join(map(remembered, *cells))
        except TypeError:
            # A list cannot be looked up.
            return separator.join(map(write, *cells))

    return joined


def _cell(value: Any, separator: str) -> str:
    if isinstance(value, list | tuple):
        sentences = all(isinstance(item, str) for item in value)
        value = " ".join(value) if sentences else json.dumps(value)
    if not isinstance(value, str):
        text = "" if value is None else str(value)
        return text.replace(".", ",") if separator == ";" and isinstance(value, float) else text
    text = "'" + value if _FORMULA.match(value) else value
    return '"' + text.replace('"', '""') + '"' if {separator, *'"\r\n'}.intersection(text) else text
