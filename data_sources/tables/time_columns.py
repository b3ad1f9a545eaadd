"""Finds the columns that hold a table's time, and the zone that it names."""

import re
from collections.abc import Callable, Hashable, Sequence
from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from data_sources.tables.cell_times import is_serial, read_time
from data_sources.tables.choices import Choices, UnsettledError
from data_sources.tables.dating import date_rows
from data_sources.tables.grids import Cell
from data_sources.tables.remarks import Remarks, quoted
from data_sources.tables.table import Table, as_written, each_once, is_dated
from data_sources.written_times import is_clock, offset_named_in

SAMPLE_ROWS = 200
_ZONE_LINE = re.compile(r"time ?zone\W*(.+)", re.IGNORECASE)


def time_columns(table: Table) -> list[int]:
    """The places of a whole time, or of a date, a clock and perhaps AM or PM."""
    samples = [
        [cell for cell in column[:: len(column) // SAMPLE_ROWS + 1] if cell != ""] for column in table.columns
    ]

    def mostly(places: Sequence[int], test: Callable[[Cell], object]) -> list[int]:
        return [
            place for place in places if 2 * sum(bool(test(c)) for c in samples[place]) > len(samples[place])
        ]

    def has(part: str, place: int) -> bool:
        return any(getattr(read_time(as_written(cell)), part, None) is not None for cell in samples[place])

    usable = [place for place, heading in enumerate(table.headings) if heading.role != "skip"]
    named = [place for place in usable if table.headings[place].role == "time"]
    dated = [place for place in named if has("days", place)] or mostly(usable, is_dated)
    if not dated:
        raise UnsettledError("No column holds dates", "columns", "1=time")
    date = max(dated, key=lambda place: (has("offset", place), has("seconds", place)))
    clocks = mostly(named, lambda cell: is_clock(as_written(cell)))
    midnights = not any(getattr(read_time(as_written(cell)), "seconds", 0) for cell in samples[date])
    if not midnights:
        return [date]
    clocks = clocks or mostly(usable, lambda cell: ":" in as_written(cell) and is_clock(as_written(cell)))
    if clocks:
        return [date, clocks[0], *mostly(usable, lambda cell: as_written(cell).lower() in ("am", "pm"))[:1]]
    for place in named:
        if place not in dated and samples[place] and table.headings[place].name.lower() != "day":
            name, example = table.headings[place].text, as_written(samples[place][0])
            cause = f"The column {quoted(name)} holds {quoted(example)}, which is not a time such as 08:00"
            raise UnsettledError(cause, "columns", f"{name}=skip")
    return [date]


def row_times(
    table: Table,
    streams: Sequence[Hashable],
    choices: Choices,
    usual_zone: tzinfo,
    now: int,
    remarks: Remarks,
) -> list[int | None]:
    """None for a row that is skipped. `usual_zone` holds where neither the person nor the file names one."""
    places = time_columns(table)
    dates, *rest = (each_once(as_written, table.columns[place]) for place in places)
    if rest:
        dates = each_once(_joined, zip(each_once(_bare_date, dates), *rest, strict=True))
    numbers = set(filter(str.isdecimal, dates))
    if any(map(is_serial, numbers)) and not all(map(is_serial, numbers)):
        name = table.headings[places[0]].text
        raise UnsettledError(
            f"The column {quoted(name)} counts up, and holds no dates", "columns", f"{name}=skip"
        )
    zone = ZoneInfo(choices.timezone) if choices.timezone else _named_zone(table, places) or usual_zone

    def skip(row: int, why: str) -> None:
        written = " ".join(as_written(table.columns[place][row]) for place in places)
        remarks.skip("row", why, written, table.lines[row])

    return date_rows(dates, streams, zone=zone, order=choices.dates, now=now, remarks=remarks, skip=skip)


def _joined(parts: Sequence[str]) -> str:
    return " ".join(parts) if all(parts[1:]) else ""


def _bare_date(text: str) -> str:
    """Beside a clock column, spreadsheets write a date as a number or with a midnight."""
    if is_serial(text) and (written := read_time(text)):
        return written.days["ymd"].isoformat()
    return re.sub(r"[ T](0?0:00(:00)?|12:00(:00)? AM)$", "", text)


def _named_zone(table: Table, places: list[int]) -> tzinfo | None:
    stated = [found[1].strip() for title in table.titles if (found := _ZONE_LINE.search(title))]
    for text in [*(table.headings[place].text for place in places), *stated]:
        for name in re.findall(r"[A-Z][a-z]+/[\w/+-]+", text):
            if name in available_timezones():
                return ZoneInfo(name)
        if (offset := offset_named_in(text)) is not None:
            return timezone(timedelta(seconds=offset))
    if stated:
        raise UnsettledError(f"The file's time zone, {quoted(stated[0])}, is not a known one", "timezone")
    return None
