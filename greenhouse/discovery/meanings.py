"""Settles which field of a device is which sensor, in what unit, and which of its values mean failure."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median
from typing import Any

from data_sources.layout import Feed, Meaning, join
from data_sources.units import Unit, as_quantity, converted, unit_named
from greenhouse.config.sensors import SENSORS, Kind, sensor_for
from greenhouse.discovery import vocabulary as v
from greenhouse.discovery.interpreting import named_values
from greenhouse.discovery.names import INITIALS, Name, name_of, own_key
from greenhouse.discovery.places import Place
from greenhouse.times import DAY

# What drivers and firmware write for "no reading".
FAULT_CODES = (-9999, -1000, -999, -127, -100, -99, -2, -1, 0, 999, 9999, 65535, 2147483647)
# A code this far from every real temperature is not one of them.
ISOLATED_DEGREES = 8
HOTTEST_USUAL = 52
# Of one place, the commonest. Any others are taken by their names when they are read.
MOST_FIELDS = 300


@dataclass
class _Claim:
    """One field's claim to be a sensor or a relay."""

    place: Place
    field: str
    name: Name
    kind: Kind
    values: list[Any]
    # In the sensor table, or else None.
    key: str | None
    unit: Unit | None = None
    # What it is stored under if it has no key, or if it is one of several with numbers.
    own: str = ""
    numbered: bool = False

    @property
    def path(self) -> str:
        return "/" + join(self.place.feed.path, self.field)

    @property
    def in_list(self) -> bool:
        return self.place.feed.shape != "latest"

    @cached_property
    def identity(self) -> tuple[Any, ...]:
        """The same for a latest value and its history."""
        if self.key is None:
            return self.kind, self.name.words
        marks = (mark for mark in self.name.marks if mark.isdecimal() or mark in self.name.words)
        return self.key, *marks

    @property
    def numbers(self) -> list[float]:
        """In the stored unit."""
        stored_unit = SENSORS[self.key].unit if self.key else ""
        read = (as_quantity(value) for value in self.values)
        numbers = (converted(n, unit or self.unit, stored_unit) for n, unit in read if n is not None)
        return [number for number in numbers if number is not None]


def with_meanings(places: Sequence[Place]) -> tuple[list[Feed], list[str]]:
    """The feeds of one device, less those with nothing of their own, and what is in doubt."""
    notes: list[str] = []
    claims = [claim for place in places for claim in _claims(place)]
    for claim in claims:
        notes += _weigh(claim)
    alike = defaultdict(list)
    for claim in claims:
        alike[claim.identity].append(claim)
    claims = [
        claim for claim in claims if not any(_outranks(other, claim) for other in alike[claim.identity])
    ]
    rivals = defaultdict(list)
    for claim in claims:
        rivals[claim.key or claim.own].append(claim)
    for group in rivals.values():
        notes += _settle(group)
    feeds = []
    for place in places:
        fields = {claim.field: _meaning(claim) for claim in claims if claim.place is place}
        if fields:
            # Set-points are listed too, so that whoever reads the mapping sees that they were left out.
            ignore = _columns(place).keys() - fields.keys()
            feed = replace(place.feed, fields=dict(sorted(fields.items())), ignore=tuple(sorted(ignore)))
            feeds.append(_with_needed_parts(feed))
    return feeds, notes


def _columns(place: Place) -> dict[str, list[Any]]:
    columns = defaultdict(list)
    for record in place.records.values():
        for field, value in named_values(record, place.feed).items():
            columns[field].append(value)
    usual = set(sorted(columns, key=lambda field: -len(columns[field]))[:MOST_FIELDS])
    return {field: values for field, values in columns.items() if field in usual}


def _with_needed_parts(feed: Feed) -> Feed:
    def under(name: str, parts: Sequence[str]) -> bool:
        return any(f"{name}/".startswith(f"{part}/") for part in parts)

    if not feed.parts:
        return feed
    parts = [part for part in feed.parts if any(under(name, [part]) for name in (*feed.fields, *feed.time))]
    return replace(feed, parts=tuple(parts), ignore=tuple(name for name in feed.ignore if under(name, parts)))


def _claims(place: Place) -> Iterator[_Claim]:
    columns = _columns(place)
    leaves = {field.rpartition("/")[2].lower() for field in columns}
    for field, values in columns.items():
        name = name_of(join(place.below_device, field))
        kinds = Counter(name.kind_of(value) for value in values)
        numbers = [number for value in values if (number := as_quantity(value)[0]) is not None]
        # A fan's speed is 0 at times, and is still no switch.
        kind: Kind = "sensor" if kinds["sensor"] and (numbers or not kinds["relay"]) else "relay"
        is_text = kind == "sensor" and not numbers and any(len(str(value)) > 4 for value in values)
        if not kinds[kind] or is_text or (kinds[None] > kinds[kind] and name.under_control):
            continue
        key = name.sensor if kind == "sensor" else name.relay
        initial = name.own.lower()
        if kind == "sensor" and (initial in ("t", "h") or (initial in INITIALS and leaves >= {*"npk"})):
            key = INITIALS[initial] if initial != "h" or "t" in leaves else None
        units = Counter(unit for value in values if (unit := as_quantity(value)[1]))
        beside = (record.get(join(field.rpartition("/")[0], "unit")) for record in place.records.values())
        unit = next(iter(units), None) or name.unit or unit_named(str(next(filter(None, beside), "")))
        if key is None and kind == "sensor" and unit and unit.base == "lx":
            key = "illuminance"
        if key is None and not name.words and unit and unit.base == "°C":
            key = "temperature"
        yield _Claim(place, field, name, kind, values, key, unit, own_key(name.own, kind))


def _weigh(claim: _Claim) -> Iterator[str]:
    """Takes the sensor's name from a field whose values do not bear it out."""
    if claim.kind == "relay":
        return
    doubt = _doubt(claim)
    if doubt:
        claim.key = None
        yield f"{claim.path} {doubt}, so it is kept as {claim.own}; say what it is in the mapping."
    elif claim.key and claim.name.own.lower() in ("t", "h"):
        yield f"{claim.path} is taken as {claim.key} by its initial; if it is not, change the mapping."


def _doubt(claim: _Claim) -> str | None:
    words = claim.name.words
    if claim.key is None:
        if not words or (len(claim.name.own) == 1 and claim.name.own.isascii()):
            return "does not say what it measures"
        if words & v.LIGHT:
            return "may be lux, a percentage or a raw count"
        return "may be a depth, a distance or a percentage" if words >= {"water", "level"} else None
    sensor = SENSORS[claim.key]
    if claim.unit and converted(1, claim.unit, sensor.unit) is None:
        return f"is in {claim.unit.symbol}, not {sensor.unit}"
    numbers = [number for number in claim.numbers if number not in (*FAULT_CODES, 85, 255)]
    if not numbers:
        return None
    usual = median(numbers)
    if claim.key == "temperature" and claim.unit is None and usual > HOTTEST_USUAL:
        return f"is about {usual:.0f} with no unit, which may be °F"
    if sensor.unit == "%" and claim.unit is None and max(numbers) < 1:
        return "stays below 1, which may be a fraction"
    if sensor.unit == "%" and usual > sensor.valid[1]:
        return f"is about {usual:.0f}, which is a raw count and no percentage"
    return None


def _outranks(one: _Claim, other: _Claim) -> bool:
    """A reading that is written twice is read once: from dated history before a node, and in °C before °F."""

    def rank(claim: _Claim) -> tuple[int, bool]:
        source = (2 if claim.place.is_dated else 0) if claim.in_list else 1
        return source, claim.unit is None or claim.unit.symbol != "°F"

    # A list that was given up long ago cannot stand in for a node that is still written.
    given_up = one.place.latest and other.place.latest and other.place.latest - one.place.latest > DAY
    return rank(one) > rank(other) and not given_up


def _settle(group: list[_Claim]) -> Iterator[str]:
    """Fields that claim one name must not share a history, unless they are one series in several lists."""
    marks = [claim.name.marks for claim in group]
    places = {id(claim.place) for claim in group}
    if len(group) == 1 or (len(places) == len(group) and len(set(marks)) == 1):
        return
    key = group[0].key
    unmarked = [claim for claim in group if not claim.name.marks]
    numbers = ["".join(filter(str.isdecimal, each)) for each in marks]
    if key and len(set(numbers)) == len(group):
        for claim, number in zip(group, numbers, strict=True):
            claim.own, claim.numbered = f"{key}_{number}", bool(number)
        return
    renamed = [claim for claim in group if unmarked != [claim]]
    for claim in renamed:
        claim.key, claim.own = None, own_key(_distinct_part(claim, group), claim.kind)
    if key:
        yield (
            f"{' and '.join(claim.path for claim in group)} could each be {SENSORS[key].inline_name}. "
            f"Kept apart as {' and '.join(claim.own for claim in renamed)}; choose in the mapping."
        )


def _distinct_part(claim: _Claim, group: list[_Claim]) -> str:
    if sum(other.name.own == claim.name.own for other in group) == 1:
        return claim.name.own
    path = join(claim.place.below_device, claim.field)
    return path.replace("/", "_")


def _meaning(claim: _Claim) -> Meaning:
    key = claim.own if claim.key is None or claim.numbered else claim.key
    if claim.kind == "relay":
        return Meaning(relay=key)
    differs = claim.key and claim.unit and claim.unit.symbol != SENSORS[claim.key].unit
    return Meaning(
        sensor=key, unit=claim.unit.symbol if claim.unit and differs else None, faults=_faults(claim)
    )


def _faults(claim: _Claim) -> tuple[float, ...]:
    """The codes among the values that the sensor's own range would let through."""
    written = {number for value in claim.values if (number := as_quantity(value)[0]) is not None}
    real = written.difference(FAULT_CODES)
    if claim.key:
        sensor = sensor_for(claim.key)
        real = {number for number in real if sensor.accepts(converted(number, claim.unit, sensor.unit) or 0)}
    if not real:
        return ()

    def is_code(code: float) -> bool:
        if claim.key == "temperature":
            return sensor.accepts(code) and min(abs(code - number) for number in real) > ISOLATED_DEGREES
        if claim.key:
            return (
                code == 999 and code > 5 * max(real) and sensor.accepts(code) and claim.key != "illuminance"
            )
        return code < 0 <= min(real) or (abs(code) >= 99 and abs(code) > 5 * max(map(abs, real)))

    return tuple(code for code in FAULT_CODES if code in written and is_code(code))
