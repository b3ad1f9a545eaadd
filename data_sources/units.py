"""Numbers that carry a unit, and their conversion to the unit that a sensor is stored in."""

import re
from typing import Any, NamedTuple

from data_sources.values import MAX_TEXT, as_number


class Unit(NamedTuple):
    symbol: str
    # The stored unit that it converts to, as value x scale + offset.
    base: str
    scale: float = 1
    offset: float = 0


_SPELLINGS = {
    Unit("°C", "°C"): "c degc celsius celcius centigrade ℃",
    Unit("°F", "°C", 5 / 9, -32 * 5 / 9): "f degf fahrenheit farenheit ℉",
    Unit("K", "°C", 1, -273.15): "k kelvin",
    Unit("%", "%"): "% %rh rh pct percent percentage persen",
    Unit("cm", "cm"): "cm",
    Unit("mm", "cm", 0.1): "mm",
    Unit("m", "cm", 100): "m",
    Unit("in", "cm", 2.54): "in inch inches",
    Unit("lx", "lx"): "lx lux",
    Unit("klx", "lx", 1000): "klx klux",
    Unit("ppm", "ppm"): "ppm",
    Unit("ppb", "ppm", 0.001): "ppb",
    Unit("mg/kg", "mg/kg"): "mg/kg mgkg",
}
_UNITS = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}
# A comma before three digits may as well set off thousands, so that is not read.
_QUANTITY = re.compile(r"\s*([-+]?\d+(?:\.\d+|,\d\d?)?)\s*([^\d\s:.,+-][^\d:]{0,11})?", re.ASCII)


def unit_named(text: str) -> Unit | None:
    return _UNITS.get(re.sub(r"[\s°º*Â]", "", text).lower())


def as_quantity(value: Any) -> tuple[float | None, Unit | None]:
    """Reads 24.1, "24.1", "24,1" and "24.10 °C". A unit that is not known is dropped."""
    number = as_number(value)
    if number is not None or type(value) is not str or len(value) > MAX_TEXT:
        return number, None
    found = _QUANTITY.fullmatch(value)
    if found is None:
        return None, None
    after = (found[2] or "").strip()
    unit = unit_named(after)
    return (as_number(found[1].replace(",", ".")), unit) if unit or len(after) <= 5 else (None, None)


def converted(number: float, unit: Unit | None, stored_unit: str) -> float | None:
    """None where the unit measures something else."""
    if unit is None or not stored_unit or unit.symbol == stored_unit:
        return number
    if unit.base == stored_unit:
        return round(number * unit.scale + unit.offset, 6)
    return number if (unit.symbol, stored_unit) == ("ppm", "mg/kg") else None
