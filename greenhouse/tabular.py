"""Writes rows as CSV that is safe to open in a spreadsheet, or as one JSON object a line."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_json_lines(rows: Iterable[Mapping[str, Any]], file: TextIO) -> None:
    file.writelines(json.dumps(row) + "\n" for row in rows)


def write_csv(rows: Iterable[Mapping[str, Any]], columns: Sequence[str], file: TextIO) -> None:
    """`file` must not translate line endings."""
    writer = csv.writer(file)
    writer.writerow(columns)
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, list | tuple):
        sentences = all(isinstance(item, str) for item in value)
        value = " ".join(value) if sentences else json.dumps(value)
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return "'" + value
    return value
