"""Writes rows as CSV that is safe to open in a spreadsheet, or as one JSON object a line."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

# Text that has apostrophes before a formula gets one more, so that taking one off always restores it.
_FORMULA = re.compile(r"[' ]*[-=+@\t\r\n]")
_CLOCK_COLUMN = "local_time"


def write_json_lines(rows: Iterable[Mapping[str, Any]], file: TextIO) -> None:
    file.writelines(json.dumps(row) + "\n" for row in rows)


def write_csv(
    rows: Iterable[Mapping[str, Any]], columns: Sequence[str], file: TextIO, *, decimal_comma: bool = False
) -> None:
    """`file` must not translate line endings. Decimal commas come with semicolons between the cells."""
    writer = csv.writer(file, delimiter=";" if decimal_comma else ",")
    writer.writerow(columns)
    writer.writerows([_cell(row[column], decimal_comma) for column in columns] for row in rows)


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


def _cell(value: Any, decimal_comma: bool) -> Any:
    if isinstance(value, list | tuple):
        sentences = all(isinstance(item, str) for item in value)
        value = " ".join(value) if sentences else json.dumps(value)
    if isinstance(value, str):
        return "'" + value if _FORMULA.match(value) else value
    return str(value).replace(".", ",") if decimal_comma and isinstance(value, float) else value
