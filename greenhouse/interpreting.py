"""Turns a sample's fields into readings, as its mapping says."""

from collections.abc import Iterator
from typing import Any

from data_sources.layout import BARE, Feed, Meaning, join
from data_sources.units import as_quantity, converted, unit_named
from data_sources.values import as_switch, as_text
from greenhouse.discovery.names import name_of, own_key
from greenhouse.sensors import Kind, Sensor, sensor_for

Reading = tuple[str, Kind, float | None]


def named_values(fields: dict[str, Any], feed: Feed) -> dict[str, Any]:
    """The fields that may be measurements, each under its name."""
    if feed.name_field and (name := as_text(fields.get(feed.name_field))):
        return {name: fields[BARE]} if BARE in fields else {}
    return {
        name: value
        for name, value in fields.items()
        if name not in feed.time and name != feed.device_field and name not in feed.ignore
    }


class Interpreter:
    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._taken = {each.sensor or each.relay for each in feed.fields.values() if not each.unless}

    def readings(self, fields: dict[str, Any]) -> list[Reading]:
        """Each sensor's key, kind and value. None is a fault."""
        found = {}
        written = {}
        for meaning, value in self._meanings(fields):
            if meaning.relay:
                state = as_switch(value)
                on = None if state is None else float(state != meaning.inverted)
                found[sensor_for(meaning.relay, "relay").key, "relay"] = on
            elif meaning.sensor:
                sensor = sensor_for(meaning.sensor)
                found[sensor.key, "sensor"] = _value(value, meaning, sensor)
                written[sensor.key] = value
        # A driver that gets no answer gives both the same code, such as 0 or -1.
        no_humidity = found.get(("humidity", "sensor"), 0) is None
        if no_humidity and written.get("temperature") == written["humidity"]:
            found["temperature", "sensor"] = None
        return [
            (key, "relay" if kind == "relay" else "sensor", value) for (key, kind), value in found.items()
        ]

    def _meanings(self, fields: dict[str, Any]) -> Iterator[tuple[Meaning, Any]]:
        for name, value in named_values(fields, self._feed).items():
            meaning = self._feed.fields.get(name) or self._by_name(name, value)
            if meaning and meaning.unless not in fields:
                yield meaning, value

    def _by_name(self, field: str, value: Any) -> Meaning | None:
        """For a field that came after the mapping was made. It never joins another field's history."""
        name = name_of(join("" if self._feed.for_each else self._feed.path.rpartition("/")[2], field))
        kind = name.kind_of(value)
        if kind is None:
            return None
        key = name.sensor if kind == "sensor" else name.relay
        if key is None or key in self._taken or name_of(field).marks:
            if kind == "sensor" and as_quantity(value)[0] is None:
                return None
            key = own_key(name.own, kind)
            key = own_key(f"other_{name.own}", kind) if key in self._taken else key
        if kind == "relay":
            return Meaning(relay=key)
        return Meaning(sensor=key, unit=name.unit.symbol if name.unit else None)


def _value(written: Any, meaning: Meaning, sensor: Sensor) -> float | None:
    number, unit = as_quantity(written)
    if number is None or number in meaning.faults:
        return None
    if meaning.scale != 1 or meaning.offset:
        number = number * meaning.scale + meaning.offset
    value = converted(number, unit or (unit_named(meaning.unit) if meaning.unit else None), sensor.unit)
    return value if value is not None and sensor.accepts(value) else None
