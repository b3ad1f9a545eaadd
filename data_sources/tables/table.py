"""Finds the table in a file: past any title, under its headings, and in the right sheet."""

import re
from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from typing import TypeVar

from data_sources.source import SourceError
from data_sources.tables import grids
from data_sources.tables.cell_times import read_time
from data_sources.tables.choices import Choices, UnsettledError
from data_sources.tables.grids import Cell, Row
from data_sources.tables.headings import Heading, read_heading
from data_sources.tables.numbers import read_number
from data_sources.tables.remarks import Remarks, quoted
from data_sources.written_times import is_clock

MAX_CELLS = 12_000_000
HEADER_WITHIN = 100
NAMES_LISTED = 15
NO_TABLE = (
    "The file has no row of headings with dated rows under it; "
    "it needs a column such as time, holding such as 2026-06-01 08:00, and a column of readings."
)

Given = TypeVar("Given", bound=Hashable)
Result = TypeVar("Result")


@dataclass(frozen=True, kw_only=True)
class Table:
    # Whatever stands above the headings.
    titles: list[str]
    headings: list[Heading]
    columns: list[list[Cell]]
    lines: Sequence[int]
    sheet: str = ""
    separator: str = ""


def as_written(cell: Cell) -> str:
    return cell if isinstance(cell, str) else repr(cell).removesuffix(".0")


def each_once(work: Callable[[Given], Result], cells: Iterable[Given]) -> list[Result]:
    """Cells that are alike share one result."""
    return list(map(cache(work), cells))


def is_dated(cell: Cell) -> bool:
    """A bare number may be a time too, but only a heading can say so."""
    return isinstance(cell, str) and bool(read_time(cell)) and not re.fullmatch(r"\d+([.,]\d+)?", cell)


def renamed(text: str, choices: Choices, number: int | None = None) -> str:
    """The name that a person gave this column, or else its own."""
    own = _names_for(text, number)
    return next((new for old, new in choices.columns.items() if old.casefold() in own), text)


def _names_for(text: str, number: int | None) -> set[str]:
    return {str(number or ""), text.casefold(), read_heading(text).name.casefold()}


def read_table(content: bytes, choices: Choices, remarks: Remarks) -> Table:
    if not content or content.isspace():
        raise SourceError("The file is empty; save it again.")
    if content.startswith(grids.OLD_WORKBOOK_START):
        raise SourceError("The workbook is an old .xls or has a password; save it as plain .xlsx or as CSV.")
    if content.startswith(grids.WORKBOOK_START):
        return _from_workbook(grids.sheet_rows(content), choices, remarks)
    # Counted before any row is read, so that a refusal comes at once.
    lines = content.count(b"\n") or content.count(b"\r")
    _refuse_past_limit(lines + max(map(content.count, grids.SEPARATORS.encode())))
    if grids.JSON_LINES.match(content):
        ways = {",": grids.json_rows(content)}
    else:
        ways = {each: grids.text_rows(content, choices.encoding, each) for each in grids.SEPARATORS}
    found = {separator: start for separator, rows in ways.items() if (start := _start(rows, choices))}
    if not found:
        raise SourceError(NO_TABLE)
    # Headings such as "Temp, °C" also split at the wrong separator, but then the first row does not match.
    separator = min(found, key=lambda each: found[each].misfit)
    _refuse_past_limit(lines * min(len(found[separator].header), grids.MAX_COLUMNS))
    return _gather(found[separator], choices, remarks, separator=separator)


def _refuse_past_limit(cells: int) -> None:
    if cells > MAX_CELLS:
        raise SourceError(f"The table has over {MAX_CELLS // 10**6} million cells; split it by month.")


@dataclass(frozen=True)
class _Start:
    above: list[Row]
    header: tuple[Cell, ...]
    below: Iterator[Row]
    misfit: bool


def _from_workbook(sheets: dict[str, Iterator[Row]], choices: Choices, remarks: Remarks) -> Table:
    if choices.sheet and choices.sheet not in sheets:
        raise UnsettledError(f"The workbook has no sheet {quoted(choices.sheet)}", "sheet", *sheets)
    names = [choices.sheet] if choices.sheet else list(sheets)
    found = {name: start for name in names if (start := _start(sheets[name], choices))}
    if not found:
        raise SourceError(NO_TABLE)
    if len(found) > 1:
        raise UnsettledError("More than one sheet holds readings", "sheet", *found)
    ((name, start),) = found.items()
    if len(sheets) > 1:
        remarks.note(f"Only the sheet {quoted(name)} was read.")
    return _gather(start, choices, remarks, sheet=name)


def _start(rows: Iterator[Row], choices: Choices) -> _Start | None:
    filled = (row for row in rows if row[1].count("") < len(row[1]))
    top = list(islice(filled, HEADER_WITHIN))
    # One column more than a table may have is enough to find its headings, and to refuse it.
    starts = [cells[: grids.MAX_COLUMNS + 1] for _, cells in top]
    # A heading that names a time is surer than dates alone, which a logger's preamble has too.
    for heads_table in (_names_time, _above_dates):
        for place, cells in enumerate(starts):
            under = starts[place + 1 : place + 11]
            if (
                len(cells) > 1
                and under
                and not any(map(is_dated, cells))
                and heads_table(cells, under, choices)
            ):
                misfit = all(len(row) != len(cells) for row in under)
                return _Start(top[:place], cells, chain(top[place + 1 :], filled), misfit)
    return None


def _names_time(cells: Sequence[Cell], under: list[tuple[Cell, ...]], choices: Choices) -> bool:
    named, named_below = (
        [place for place, heading in enumerate(_headings(row, choices)) if heading.role == "time"]
        for row in (cells, under[0])
    )
    if named_below and under[0] != cells and not any(map(is_dated, under[0])):
        return False
    return any(read_time(as_written(row[place])) for place in named for row in under if place < len(row))


def _above_dates(cells: Sequence[Cell], under: list[tuple[Cell, ...]], _choices: Choices) -> bool:
    places = (place for place, cell in enumerate(under[0][: len(cells)]) if is_dated(cell))
    counts = (sum(place < len(row) and is_dated(row[place]) for row in under) for place in places)
    return any(2 * count > len(under) for count in counts)


def _headings(cells: Sequence[Cell], choices: Choices) -> list[Heading]:
    return [read_heading(renamed(as_written(cell), choices, number)) for number, cell in enumerate(cells, 1)]


def _gather(start: _Start, choices: Choices, remarks: Remarks, sheet: str = "", separator: str = "") -> Table:
    header, width = start.header, len(start.header)
    if width > grids.MAX_COLUMNS:
        raise SourceError(f"The table has over {grids.MAX_COLUMNS} columns; remove some.")
    headings = _headings(header, choices)
    time_names = {cell for cell, heading in zip(header, headings, strict=True) if heading.role == "time"}
    kept: list[Cell] = []
    lines = array("i")
    for line, cells in start.below:
        if cells == header:
            continue
        if not time_names.isdisjoint(cells):
            raise SourceError(f"Line {line} starts a table with other headings; give each a file of its own.")
        extra = len(cells) > width and any(cells[width:])
        if extra and separator:
            remarks.skip("row", "with more cells than headings", separator.join(map(str, cells)), line)
        elif not kept and _holds_units(cells):
            headings = _with_units(headings, cells)
        else:
            if extra:
                remarks.skip("cell", "with no heading", next(filter(None, cells[width:])), line)
            kept += cells if len(cells) == width else (*cells, *[""] * width)[:width]
            lines.append(line)
        if sheet:
            _refuse_past_limit(len(kept))
    if not kept:
        raise SourceError(
            "Every row has more cells than headings, as with decimal commas between commas; "
            "save the file with semicolons."
        )
    columns = [kept[place::width] for place in range(width)]
    _refuse_open_quote(columns, lines)
    _refuse_unmatched(choices, header, headings, columns)
    titles = [" ".join(map(as_written, cells)) for _, cells in start.above]
    return Table(
        titles=titles, headings=headings, columns=columns, lines=lines, sheet=sheet, separator=separator
    )


def _refuse_unmatched(
    choices: Choices, header: Sequence[Cell], headings: list[Heading], columns: list[list[Cell]]
) -> None:
    """A misspelt name would leave its column read the wrong way. A long table's sensors have names too."""
    if not choices.columns:
        return
    texts: list[tuple[Cell, int | None]] = [(cell, number) for number, cell in enumerate(header, 1)]
    for heading, column in zip(headings, columns, strict=True):
        texts += [(cell, None) for cell in set(column)] if heading.role == "sensor" else []
    known = {name for cell, number in texts for name in _names_for(as_written(cell), number)}
    for name in choices.columns:
        if name.casefold() not in known:
            listed = ", ".join(map(quoted, header[:NAMES_LISTED])) + ("…" if header[NAMES_LISTED:] else "")
            raise SourceError(
                f"No column is called {quoted(name)}; give a column's number, or one of {listed}."
            )


def _holds_units(cells: Sequence[Cell]) -> bool:
    return not any(read_number(cell) or is_dated(cell) or is_clock(as_written(cell)) for cell in cells)


def _with_units(headings: list[Heading], cells: Sequence[Cell]) -> list[Heading]:
    units = chain((as_written(cell).strip("()[]") for cell in cells), [""] * len(headings))
    return [
        read_heading(f"{heading.text} ({unit})") if unit.strip("-") and not heading.unit else heading
        for heading, unit in zip(headings, units, strict=False)
    ]


def _refuse_open_quote(columns: list[list[Cell]], lines: Sequence[int]) -> None:
    """A stray quote swallows the rows after it into one cell."""
    for column in columns:
        for cell in {cell for cell in set(column) if type(cell) is str and not cell.isprintable()}:
            later = cell.splitlines()[1:]
            parts = (part for text in later for each in grids.SEPARATORS for part in text.split(each)[:-1])
            if any(map(is_dated, parts)):
                raise SourceError(
                    f"Line {lines[column.index(cell)]} has a quote that is never closed; repair it."
                )
