"""What a field's name says about it, before any of its values is looked at."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from data_sources.units import Unit, as_quantity, unit_named
from data_sources.values import MAX_TEXT, as_switch
from greenhouse.config.sensors import SENSORS, Kind, sensor_for
from greenhouse.discovery import vocabulary as v
from greenhouse.discovery.vocabulary import is_chip, words_of

# Which field is which is told only by their standing together.
INITIALS = {"t": "temperature", "h": "humidity", "n": "nitrogen", "p": "phosphorus", "k": "potassium"}


@dataclass(frozen=True, kw_only=True)
class Name:
    # The part of the path that says what this is, and its words less those that say nothing.
    own: str
    words: frozenset[str]
    # The key in the sensor table that it would have as a number, and as a switch.
    sensor: str | None = None
    relay: str | None = None
    unit: Unit | None = None
    # What sets it apart from another of its kind: a number, a place, a part.
    marks: tuple[str, ...] = ()
    # A set-point or a limit; a time or a counter.
    is_setting: bool = False
    is_bookkeeping: bool = False
    under_control: bool = False
    sounds_like_relay: bool = False
    sounds_measured: bool = False

    def kind_of(self, value: Any) -> Kind | None:
        """What a field with this name and this value is. None for anything that is no measurement."""
        if self.is_setting or self.is_bookkeeping:
            return None
        number = as_quantity(value)[0]
        if number is not None and not (self.sounds_like_relay and number in (0, 1)):
            return None if self.under_control else "sensor"
        # "LOW" beside a tank's name is a level.
        is_level = str(value).lower() in ("low", "high") and not self.sounds_like_relay
        if as_switch(value) is not None and not is_level:
            return "relay"
        return "sensor" if self.sensor and isinstance(value, str) and not self.under_control else None


@lru_cache(maxsize=4096)
def name_of(path: str) -> Name:
    """`path` runs from the device's own node down to the field."""
    segments = path.split("/")
    telling = [place for place, each in enumerate(segments) if _telling(each)]
    head = telling[-1] if telling else len(segments) - 1
    own = segments[head]
    if head > 0 and (own.isdecimal() or (own[-1:].isdecimal() and _only_names_sensor(segments[head - 1]))):
        head -= 1
        own = f"{segments[head].removesuffix('s')}{own}" if own.isdecimal() else f"{segments[head]}_{own}"
    tail = [word for each in segments[head:] for word in words_of(each)]
    above = [word for each in segments[:head] for word in words_of(each)]
    parent = _telling(segments[head - 1]) if head else frozenset()
    words = _telling(own)
    places = words | (parent if parent <= v.SOIL | v.ELSEWHERE else frozenset())
    sensor = own.lower() if own.lower() in SENSORS else _sensor(words, places, {*tail, *above})
    relay = _relay(words - {"relay"})
    if sensor and SENSORS[sensor].kind == "relay":
        sensor, relay = None, sensor
    sounds_like_relay = bool(v.RELAY & (words | parent)) or bool(
        words & v.LIGHT and v.STATE & {*tail, *parent}
    )
    if sensor is None and places != words and words & v.QUANTITIES.keys():
        own = f"{segments[head - 1]}_{own}"
    unmarked = v.FILLER | v.UNITS | v.QUANTITIES.keys() | v.SOIL | v.AIR | v.LIGHT | v.LAMP | v.FAN
    return Name(
        own=own[:MAX_TEXT],
        words=words,
        sensor=sensor,
        relay=relay,
        unit=next(filter(None, (unit_named(word) for word in tail if word in v.UNITS)), None),
        marks=tuple(word for word in (*above, *tail) if word not in unmarked and word not in INITIALS),
        is_setting=any(map(is_settings, segments)) or bool(v.BOUNDS & words),
        is_bookkeeping=bool(v.BOOKKEEPING & words) and not _says_running(words),
        under_control=any(_telling(each) and _telling(each) <= v.CONTROL for each in segments),
        sounds_like_relay=sounds_like_relay,
        sounds_measured=bool(sensor or words & (v.OTHER_MEASUREMENTS | v.LIGHT | v.QUANTITIES.keys())),
    )


def _says_running(words: frozenset[str]) -> bool:
    return bool(words & v.RELAY) and words & v.BOOKKEEPING == {"active"}


def is_settings(segment: str) -> bool:
    """Whether a node with this name holds what was asked for rather than what was measured."""
    words = _telling(segment)
    return bool(words & v.SETTINGS) or bool(words & v.BOUNDS and words <= v.BOUNDS | v.QUANTITIES.keys())


def own_key(name: str, kind: Kind) -> str:
    """A key that will not be taken for one of the sensor table's."""
    if name.lower() == "waterlevel":
        return "water_level"
    sensor = sensor_for(name, kind)
    return f"{name}_raw" if sensor.key in SENSORS else sensor.key


def _telling(segment: str) -> frozenset[str]:
    return frozenset(word for word in words_of(segment) if not is_chip(word)) - v.FILLER - v.UNITS


def _only_names_sensor(segment: str) -> bool:
    words = _telling(segment)
    return bool(words) and words <= v.QUANTITIES.keys() | v.SOIL


def _sensor(words: frozenset[str], places: frozenset[str], around: set[str]) -> str | None:
    named = {v.QUANTITIES[word] for word in words if word in v.QUANTITIES}
    # In Indonesian, `air` is water.
    if (
        words >= {"suhu", "air"}
        or places & (v.ELSEWHERE | v.RAW)
        or words & (v.RELAY | v.OTHER_MEASUREMENTS - {"level"})
    ):
        return None
    if places & v.SOIL:
        bare = all(word in v.SOIL or word.isdecimal() for word in words)
        if bare or (named and named <= {"humidity", "soil_moisture"}):
            return "soil_moisture"
        named -= {"temperature"}
    if words & v.LIGHT and any(word.startswith(("bh", "tsl", "veml", "klx", "klux")) for word in around):
        return "illuminance"
    if named == {"soil_moisture"} and words & v.AIR:
        return "humidity"
    return named.pop() if len(named) == 1 else None


def _relay(words: frozenset[str]) -> str | None:
    if words and words <= v.FAN:
        return "fan"
    return "grow_light" if words and words <= v.LAMP | v.LIGHT and words != {"led"} else None
