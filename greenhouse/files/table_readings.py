"""Turns a table, wide or long, into each device's readings in the stored units."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize

from data_sources.source import SourceError
from data_sources.tables.choices import Choices, DecimalMark, UnsettledError
from data_sources.tables.headings import Heading, Role, read_heading
from data_sources.tables.numbers import shown_mark
from data_sources.tables.remarks import Remarks, quoted
from data_sources.tables.table import Table, as_written, renamed
from data_sources.tables.time_columns import row_times, time_columns
from data_sources.values import as_text
from greenhouse.export import READING_COLUMNS
from greenhouse.files.column_sensors import same_in_other_units
from greenhouse.files.column_values import Column, Customs, read_column
from greenhouse.files.device_names import key_of
from greenhouse.sample_intake import MAX_SENSORS
from greenhouse.sensors import Sensor
from greenhouse.settings import Settings
from greenhouse.tabular import unguarded

USUAL_DEVICE = "Imported readings"
MAX_DEVICES = 100
_EXPORTED_TIME = re.compile(r"[-\d]{10}T[:\d]{8}[-+][:\d]{5}")


class FileSeries(NamedTuple):
    device: str
    sensor: Sensor
    # By time. None where the probe gave no number.
    values: dict[int, float | None]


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
        streams = list(zip(devices, names, units, strict=True))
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
    for device, column in columns:
        sensor, values = read_column(column, customs, remarks)
        series = FileSeries(keys[device], sensor, {})
        for row, value in values:
            time = times[row] or 0
            if time in series.values:
                why = "twice" if series.values[time] == value else "twice with different values"
                remarks.skip("reading", f"given {why}", table.columns[column.place][row], table.lines[row])
            series.values.setdefault(time, value)
        if series.values:
            _add(found, column, series, remarks)
    for device in keys.values():
        if sum(owner == device for owner, _ in found) > MAX_SENSORS:
            raise SourceError(f"The file has over {MAX_SENSORS} sensors for one device; remove some.")
        if (device, "temperature") in found and (device, "humidity") in found:
            _drop_unanswered(found[device, "temperature"][1], found[device, "humidity"][1])
    return [found[key][1] for key in sorted(found)]


def _drop_unanswered(temperature: FileSeries, humidity: FileSeries) -> None:
    """A driver that gets no answer gives both the same code, such as 0, which must not pass for frost."""
    for time, value in humidity.values.items():
        if value is not None and not humidity.sensor.accepts(value) and temperature.values.get(time) == value:
            temperature.values[time] = None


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
    texts = {cell: as_text(normalize("NFC", unguarded(as_written(cell)))) or "" for cell in set(cells)}
    return [texts[cell] for cell in cells]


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
    return [spelling[name] for name in names]


def _wide_columns(
    table: Table, places: dict[Role, int], devices: list[str], times: list[int | None], remarks: Remarks
) -> Iterator[tuple[str, Column]]:
    rows = defaultdict(list)
    for row, device in enumerate(devices):
        if times[row]:
            rows[device].append(row)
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
            filled = [row for row in own if cells[row] != ""]
            yield device, Column(heading, place, filled, cells, table.lines)


def _long_columns(
    table: Table,
    place: int,
    streams: Sequence[tuple[str, str, str]],
    times: list[int | None],
    choices: Choices,
    remarks: Remarks,
) -> Iterator[tuple[str, Column]]:
    rows = defaultdict(list)
    for row, stream in enumerate(streams):
        if times[row] and stream[1]:
            rows[stream].append(row)
        elif times[row]:
            remarks.skip("row", "with no sensor", table.columns[place][row], table.lines[row])
    for (device, name, unit), own in rows.items():
        heading = read_heading(renamed(name, choices))
        if heading.text == name and _is_own_export(table):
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
    first, kept = found.setdefault((series.device, series.sensor.key), (column, series))
    if kept is series:
        return
    if kept.values.keys().isdisjoint(series.values):
        kept.values.update(series.values)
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
