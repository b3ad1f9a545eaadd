"""Reads a column's cells as switches, or as numbers in its sensor's stored unit."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from operator import not_
from statistics import median
from typing import NamedTuple

from data_sources.tables.choices import Choices, DecimalMark, UnsettledError
from data_sources.tables.grids import Cell
from data_sources.tables.headings import Heading
from data_sources.tables.numbers import Number, is_failure, read_number, shown_mark, value_of
from data_sources.tables.remarks import Remarks, quoted
from data_sources.tables.table import as_written
from data_sources.units import converted
from data_sources.values import as_number, as_switch
from greenhouse.config.sensors import SENSORS, Sensor, sensor_for
from greenhouse.files.column_sensors import name_in, read_unit, relay_for, sensor_in, stated_unit

# No greenhouse is usually warmer than this in °C.
HOTTEST_USUAL = 50


class Column(NamedTuple):
    """One sensor's cells: these rows of the table's column at `place`."""

    heading: Heading
    place: int
    rows: Sequence[int]
    cells: Sequence[Cell]
    lines: Sequence[int]


@dataclass(frozen=True, kw_only=True)
class Customs:
    """What the person and the rest of the file say about how numbers are written."""

    choices: Choices
    usual_mark: DecimalMark | None
    comma_separated: bool
    own_export: bool
    prefers_fahrenheit: bool


def read_column(
    column: Column, customs: Customs, remarks: Remarks
) -> tuple[Sensor, list[int], list[float | None]]:
    """The sensor, the usable rows and their values. None is a probe's failure."""
    own = list(map(column.cells.__getitem__, column.rows))
    cells = Counter(own)
    failures = {cell for cell in cells if cell == "" or is_failure(cell)}
    given = [cell for cell in cells if cell not in failures]
    if _is_relay(column.heading, given, customs):
        sensor = sensor_for(column.heading.name, "relay") if customs.own_export else relay_for(column.heading)
        values = {cell: float(state) for cell in given if (state := _state(cell)) is not None}
    else:
        numbers = {cell: number for cell in given if (number := read_number(cell))}
        if given and 2 * sum(cells[cell] for cell in numbers) < sum(cells[cell] for cell in given):
            remarks.skip("column", "of text", column.heading.text)
            return sensor_for(column.heading.name), [], []
        sensor, values = _measured(column, numbers, cells, customs, remarks)
    usable = list(map((failures | values.keys()).__contains__, own))
    for row in compress(column.rows, map(not_, usable)):
        remarks.skip("cell", "that cannot be read", as_written(column.cells[row]), column.lines[row])
    return sensor, list(compress(column.rows, usable)), list(map(values.get, compress(own, usable)))


def _is_relay(heading: Heading, given: list[Cell], customs: Customs) -> bool:
    if customs.own_export:
        # An export writes every measurement with a decimal mark.
        known = SENSORS.get(heading.name)
        return known.kind == "relay" if known else bool(given) and set(given) <= {"0", "1"}
    if heading.unit.lower() not in ("", "on/off", "0/1") or any(
        read_number(c) and _state(c) is None for c in given
    ):
        return False
    name = name_in(heading)
    switched_cells = [cell for cell in given if name.relay or name.kind_of(cell) == "relay"]
    return 2 * sum(_state(cell) is not None for cell in switched_cells) > len(given)


def _state(cell: Cell) -> bool | None:
    number = read_number(cell)
    return as_switch(value_of(number, None) if number and not number.unit else cell)


def _measured(
    column: Column, numbers: dict[Cell, Number], cells: Counter[Cell], customs: Customs, remarks: Remarks
) -> tuple[Sensor, dict[Cell, float]]:
    heading = column.heading
    values = _values(column, numbers, customs)
    units = Counter(number.unit for number in numbers.values() if number.unit)
    usual_unit = "" if customs.own_export else stated_unit(heading)
    if not usual_unit and 2 * units.total() > len(numbers):
        usual_unit = units.most_common(1)[0][0]
    sensor = sensor_for(heading.name) if customs.own_export else sensor_in(heading, usual_unit)
    if not usual_unit and values:
        every = Counter[float]()
        for cell, value in values.items():
            every[value] += cells[cell]
        usual_unit = _unstated_unit(sensor, heading, every, customs)
    stored = {}
    for cell, value in values.items():
        written = numbers[cell].unit or usual_unit
        if not sensor.unit or not written:
            if written == usual_unit:
                stored[cell] = value
        elif (unit := read_unit(written)) and (
            result := as_number(converted(value, unit, sensor.unit))
        ) is not None:
            stored[cell] = result
            if result != value:
                remarks.note(f"{sensor.name} was converted from {unit.symbol} to {sensor.unit}.")
    return sensor, stored


def _values(column: Column, numbers: dict[Cell, Number], customs: Customs) -> dict[Cell, float]:
    mark = customs.choices.decimal or shown_mark(numbers) or customs.usual_mark
    values = {}
    for cell, number in numbers.items():
        plain = customs.comma_separated and "," not in str(cell)
        value = value_of(number, mark or ("point" if plain else None))
        if value is None:
            line = next(column.lines[row] for row in column.rows if column.cells[row] == cell)
            meanings = " or ".join(f"{each:g}" for each in sorted(number.values.values()))
            raise UnsettledError(
                f"{quoted(cell)} on line {line} could be {meanings}", "decimal", "point", "comma"
            )
        values[cell] = value
    return values


def _unstated_unit(sensor: Sensor, heading: Heading, values: Counter[float], customs: Customs) -> str:
    name = quoted(heading.text)
    if sensor.unit == "°C":
        if customs.choices.temperature_unit:
            return f"°{customs.choices.temperature_unit}"
        # 85 is a probe's error code, and says nothing of the scale.
        usual = median([value for value in values.elements() if value != 85] or [0])
        if (customs.prefers_fahrenheit and not customs.own_export) or HOTTEST_USUAL < usual < 150:
            raise UnsettledError(
                f"{name} is usually {usual:g}, and names no unit", "temperature_unit", "C", "F"
            )
    elif (
        sensor.unit == "%"
        and not customs.own_export
        and max(values) <= 1
        and any(0 < each < 1 for each in values)
    ):
        answers = (f"{heading.text}={heading.name} ({unit})" for unit in ("fraction", "%"))
        raise UnsettledError(
            f"{name} is never over 1, so it may be a fraction and not percent", "columns", *answers
        )
    return ""
