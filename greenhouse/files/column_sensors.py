"""Which sensor a column stands for, by the same names and units that a database's fields go by."""

from data_sources.tables.headings import Heading
from data_sources.units import Unit, converted, unit_named
from greenhouse.config.sensors import SENSORS, Sensor, sensor_for
from greenhouse.discovery.names import INITIALS, Name, name_of, own_key
from greenhouse.discovery.vocabulary import AIR, is_chip, words_of

FRACTION = Unit("fraction", "%", 100)


def name_in(heading: Heading) -> Name:
    # A slash would be taken for a step in a path.
    return name_of(heading.name.replace("/", " "))


def read_unit(text: str) -> Unit | None:
    return FRACTION if text.lower() == FRACTION.symbol else unit_named(text)


def stated_unit(heading: Heading) -> str:
    """Brackets may as well hold a place or a part number, and a name may end in its unit."""
    words = words_of(heading.unit)
    if heading.unit and not (words and all(word in AIR or is_chip(word) for word in words)):
        return heading.unit
    unit = name_in(heading).unit
    return unit.symbol if unit else ""


def same_in_other_units(one: Heading, other: Heading) -> bool:
    units = {stated_unit(one), stated_unit(other)} - {""}
    return name_in(one).words == name_in(other).words and len(units) == 2


def relay_for(heading: Heading) -> Sensor:
    return sensor_for(name_in(heading).relay or heading.name, "relay")


def sensor_in(heading: Heading, unit_text: str) -> Sensor:
    """In a unit that does not convert, it keeps its own name, away from a known sensor's limits."""
    unit, key = read_unit(unit_text), _known_key(heading, read_unit(unit_text))
    if key and (not unit_text or (unit and converted(0, unit, sensor_for(key).unit) is not None)):
        return sensor_for(key)
    unsaid = unit_text and (heading.unit or not name_in(heading).unit)
    return sensor_for(own_key(f"{heading.name} ({unit_text})" if unsaid else heading.name, "sensor"))


def _known_key(heading: Heading, unit: Unit | None) -> str | None:
    name = name_in(heading)
    if (exact := sensor_for(heading.name).key) in SENSORS:
        return exact
    if name.is_setting:
        return None
    if name.sensor:
        numbers = [mark for mark in name.marks if mark.isdecimal() and int(mark) != 1]
        return "_".join([name.sensor, *numbers[:1]])
    if unit and unit.base == "lx" and not name.marks:
        return "illuminance"
    return INITIALS.get(heading.name.lower()) if unit else None
