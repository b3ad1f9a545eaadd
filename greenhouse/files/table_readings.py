"""Turns a table, wide or long, into each device's readings in the stored units."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import compress, repeat
from operator import ne
from typing import Any, TypeVar
from unicodedata import normalize

from data_sources.source import SourceError
from data_sources.tables.choices import Choices, DecimalMark, UnsettledError
from data_sources.tables.headings import Heading, Role, read_heading
from data_sources.tables.numbers import shown_mark
from data_sources.tables.remarks import Remarks, quoted
from data_sources.tables.table import Table, as_written, each_once, renamed
from data_sources.tables.time_columns import row_times, time_columns
from data_sources.values import as_text
from greenhouse.config.settings import Settings
from greenhouse.files.column_sensors import same_in_other_units
from greenhouse.files.column_values import Column, Customs, read_column
from greenhouse.files.file_series import FileSeries
from greenhouse.intake.samples import MAX_SENSORS
from greenhouse.readings.device_names import key_of
from greenhouse.readings.rollups import Points
from greenhouse.tabular import READING_COLUMNS, unguarded

USUAL_DEVICE = "Imported readings"
MAX_DEVICES = 100
_EXPORTED_TIME = re.compile(r"[-\d]{10}T[:\d]{8}[-+][:\d]{5}")

Stream = TypeVar("Stream", bound=Hashable)


def read_series(
    table: Table, choices: Choices, settings: Settings, now: int, remarks: Remarks
) -> list[FileSeries]:
    places = _places(table)
    long = "value" in places and "sensor" in places
    if "sensor" in places and not long:
        # Beside several measurements, it names the unit that made them.
        places.setdefault("device", places["sensor"])
    devices = _devices(table, places, choices, remarks)
    keys = {name: key_of(name, settings) for name in set(devices)}
    if len(keys) == 1:
        settings = settings.for_device(keys[devices[0]])
    if long:
        names, units = _texts(table, places["sensor"]), _texts(table, places.get("unit"))
        streams = each_once(tuple, zip(devices, names, units, strict=True))
        times = row_times(table, streams, choices, settings.zone, now, remarks)
        columns = _long_columns(table, places["value"], streams, times, choices, remarks)
    else:
        times = row_times(table, devices, choices, settings.zone, now, remarks)
        columns = _wide_columns(table, places, devices, times, remarks)
    customs = Customs(
        choices=choices,
        usual_mark=_usual_mark(table),
        comma_separated=table.separator == ",",
        own_export=_is_own_export(table),
        prefers_fahrenheit=settings.temperature_unit == "F",
    )
    found: dict[tuple[str, str], tuple[Column, FileSeries]] = {}
    sensors = Counter[str]()
    for device, column in columns:
        sensor, rows, values = read_column(column, customs, remarks)
        if rows:
            points = _first_at_each_time(column, rows, values, times, remarks)
            sensors[keys[device]] += (keys[device], sensor.key) not in found
            if sensors[keys[device]] > MAX_SENSORS:
                raise SourceError(f"The file has over {MAX_SENSORS} sensors for one device; remove some.")
            _add(found, column, FileSeries.of(keys[device], sensor, points), remarks)
    for device in sensors:
        if (device, "temperature") in found and (device, "humidity") in found:
            _drop_unanswered(found[device, "temperature"][1], found[device, "humidity"][1])
    return [found[key][1] for key in sorted(found)]


def _first_at_each_time(
    column: Column, rows: list[int], values: list[float | None], times: list[Any], remarks: Remarks
) -> Points:
    own = list(map(times.__getitem__, rows))
    points: Points = dict(zip(reversed(own), reversed(values), strict=True))
    if len(points) < len(rows):
        seen = set()
        for row, time, value in zip(rows, own, values, strict=True):
            if time in seen:
                why = "twice" if points[time] == value else "twice with different values"
                remarks.skip("reading", f"given {why}", column.cells[row], column.lines[row])
            seen.add(time)
    return points


def _drop_unanswered(temperature: FileSeries, humidity: FileSeries) -> None:
    """A driver that gets no answer gives both the same code, such as 0, which must not pass for frost."""
    codes = {
        value for value in set(humidity.values) if value is not None and not humidity.sensor.accepts(value)
    }
    failed = set(
        compress(zip(humidity.times, humidity.values, strict=True), map(codes.__contains__, humidity.values))
    )
    for place, point in enumerate(zip(temperature.times, temperature.values, strict=True)):
        if point in failed:
            temperature.values[place] = None


def _is_own_export(table: Table) -> bool:
    """Its sensors are named by their keys, and its values are in the stored units."""
    headed = [heading.text for heading in table.headings[:4]] == READING_COLUMNS
    return headed and bool(_EXPORTED_TIME.fullmatch(as_written(table.columns[0][0])))


def _places(table: Table) -> dict[Role, int]:
    """The first column in each role."""
    places: dict[Role, int] = {}
    for place, heading in enumerate(table.headings):
        cells = table.columns[place]
        # "Greenhouse" may as well head a column of temperatures.
        measured = heading.role in ("device", "sensor") and bool(heading.unit or shown_mark(set(cells[:200])))
        if heading.role and not measured and any(cell != "" for cell in cells):
            places.setdefault(heading.role, place)
    return places


def _texts(table: Table, place: int | None) -> list[str]:
    cells = [""] * len(table.lines) if place is None else table.columns[place]
    return each_once(lambda cell: as_text(normalize("NFC", unguarded(as_written(cell)))) or "", cells)


def _devices(table: Table, places: dict[Role, int], choices: Choices, remarks: Remarks) -> list[str]:
    named = _texts(table, places.get("device"))
    if not _is_own_export(table):
        named = _spelled_alike(named, remarks)
    distinct = set(named) - {""}
    if len(distinct) > MAX_DEVICES:
        name = table.headings[places["device"]].text
        raise UnsettledError(
            f"The column {quoted(name)} names over {MAX_DEVICES} devices", "columns", f"{name}=skip"
        )
    chosen = as_text(choices.device)
    if len(distinct) > 1:
        return [name or chosen or USUAL_DEVICE for name in named]
    return [chosen or next(iter(distinct), USUAL_DEVICE)] * len(named)


def _spelled_alike(names: list[str], remarks: Remarks) -> list[str]:
    """Names that were typed by hand differ in case and full stops. The commonest spelling stands."""
    usual: dict[str, str] = {}
    spelling = {}
    for name, _ in Counter(names).most_common():
        spelling[name] = usual.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
        if spelling[name] != name:
            remarks.note(f"{quoted(name)} was taken for {quoted(spelling[name])}.")
    return list(map(spelling.__getitem__, names))


def _dated_rows(streams: Sequence[Stream], times: list[int | None]) -> dict[Stream, Sequence[int]]:
    rows: dict[Stream, array[int]] = defaultdict(lambda: array("i"))
    for row, stream in compress(enumerate(streams), times):
        rows[stream].append(row)
    return dict(rows)


def _wide_columns(
    table: Table, places: dict[Role, int], devices: list[str], times: list[int | None], remarks: Remarks
) -> Iterator[tuple[str, Column]]:
    rows = _dated_rows(devices, times)
    taken = {*time_columns(table), places.get("device"), places.get("unit")}
    units = set(_texts(table, places.get("unit"))) - {""}
    if len(units) > 1:
        name = table.headings[places["unit"]].text
        raise UnsettledError(f"The column {quoted(name)} has several units", "columns", f"{name}=skip")
    for place, (heading, cells) in enumerate(zip(table.headings, table.columns, strict=True)):
        if place in taken or heading.role in ("time", "skip") or all(cell == "" for cell in cells):
            continue
        if heading.role == "counter":
            remarks.skip("column", "that only counts rows or has no heading", heading.text or place + 1)
            continue
        if heading.name.lower() in ("value", "reading"):
            answers = f"{heading.text}=temperature", f"{heading.text}=skip"
            raise UnsettledError(f"Nothing says what {quoted(heading.text)} measures", "columns", *answers)
        heading = heading._replace(unit=heading.unit or next(iter(units), ""))
        for device, own in rows.items():
            filled = array("i", compress(own, map(ne, map(cells.__getitem__, own), repeat(""))))
            yield device, Column(heading, place, filled, cells, table.lines)


def _long_columns(
    table: Table,
    place: int,
    streams: Sequence[tuple[str, ...]],
    times: list[int | None],
    choices: Choices,
    remarks: Remarks,
) -> Iterator[tuple[str, Column]]:
    for (device, name, unit), own in _dated_rows(streams, times).items():
        heading = read_heading(renamed(name, choices))
        if not name:
            for row in own:
                remarks.skip("row", "with no sensor", table.columns[place][row], table.lines[row])
        elif heading.text == name and _is_own_export(table):
            yield device, Column(Heading(name, name, "", None), place, own, table.columns[place], table.lines)
        elif heading.role != "skip":
            heading = heading._replace(unit=heading.unit or unit or table.headings[place].unit)
            yield device, Column(heading, place, own, table.columns[place], table.lines)


def _usual_mark(table: Table) -> DecimalMark | None:
    # A clock such as 08.00 is no number.
    clocks = time_columns(table)
    return shown_mark(
        {cell for place, cells in enumerate(table.columns) if place not in clocks for cell in cells[:5000]}
    )


def _add(
    found: dict[tuple[str, str], tuple[Column, FileSeries]],
    column: Column,
    series: FileSeries,
    remarks: Remarks,
) -> None:
    key = series.device, series.sensor.key
    first, kept = found.setdefault(key, (column, series))
    if kept is series:
        return
    if set(kept.times).isdisjoint(series.times):
        found[key] = first, FileSeries.of(kept.device, kept.sensor, kept.points() | series.points())
    elif same_in_other_units(first.heading, column.heading):
        remarks.skip("column", "that repeats another in other units", column.heading.text)
    else:
        both = f"Both {quoted(first.heading.text)} and {quoted(column.heading.text)}"
        second = column.heading.text if column.place == first.place else column.place + 1
        raise UnsettledError(
            f"{both} stand for {series.sensor.inline_name}",
            "columns",
            f"{second}={series.sensor.key}_2",
            f"{second}=skip",
        )
