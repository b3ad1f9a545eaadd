"""Turns samples' fields into readings, as their mapping says."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import compress, groupby
from typing import Any

from data_sources.layout import BARE, Feed, Meaning, join
from data_sources.units import as_quantity, converted, unit_named
from data_sources.values import as_number, as_switch, as_text
from greenhouse.config.sensors import Kind, Sensor, sensor_for
from greenhouse.discovery.names import name_of, own_key
from greenhouse.readings.rollups import Points

# A sensor's key and kind.
Channel = tuple[str, Kind]
Reading = tuple[str, Kind, float | None]
Dated = tuple[int, dict[str, Any]]

_TEMPERATURE: Channel = "temperature", "sensor"
_HUMIDITY: Channel = "humidity", "sensor"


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
    """Works a field at a time, and on each of its values once, since a probe gives few different ones."""

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._taken = {each.sensor or each.relay for each in feed.fields.values() if not each.unless}
        self._read = cache(self._reading)
        # How many readings it has found, with those for a moment that already had one.
        self.given: dict[Channel, int] = defaultdict(int)

    def readings(self, fields: dict[str, Any]) -> list[Reading]:
        """Each sensor's key, kind and value in one sample."""
        return [(*channel, points[0]) for channel, points in self.channels([(0, fields)]).items()]

    def channels(self, dated: Sequence[Dated]) -> dict[Channel, Points]:
        """Of two readings of one sensor at one moment, the first stands."""
        label = self._feed.name_field
        runs = groupby(dated, lambda each: (*each[1], label and each[1].get(label)))
        read = [self._alike(list(run)[::-1]) for _, run in runs]
        found: dict[Channel, Points] = {channel: {} for run in read for channel in run}
        for run in reversed(read):
            for channel, points in run.items():
                found[channel] |= points
        return found

    def _alike(self, dated: list[Dated]) -> dict[Channel, Points]:
        """Samples with the same fields, the last of which stands."""
        times, samples = zip(*dated, strict=True)
        columns: dict[str, Any] = dict(
            zip(samples[0], zip(*map(dict.values, samples), strict=True), strict=True)
        )
        if (label := self._feed.name_field) in columns and as_text(samples[0][label]):
            columns[label] = samples[0][label]
        found: dict[Channel, Points] = defaultdict(dict)
        written: dict[Channel, Sequence[Any]] = {}
        for name, cells in named_values(columns, self._feed).items():
            meaning = self._feed.fields.get(name)
            if meaning and meaning.unless in columns:
                continue
            if bool in set(map(type, cells)):
                # A set would take true for 1.
                cells = [str(cell) if type(cell) is bool else cell for cell in cells]
            distinct = dict.fromkeys(cells)
            tables: dict[Channel, dict[Any, float | None]] = defaultdict(dict)
            for cell in distinct:
                if reading := self._read(name, cell):
                    tables[reading[0]][cell] = reading[1]
            for channel, table in tables.items():
                meant = [True] * len(cells) if len(table) == len(distinct) else [c in table for c in cells]
                found[channel].update(compress(zip(times, map(table.get, cells), strict=True), meant))
                written[channel] = cells
                self.given[channel] += meant.count(True)
        if _TEMPERATURE in found and None in found.get(_HUMIDITY, {}).values():
            pairs = zip(written[_TEMPERATURE], written[_HUMIDITY], strict=True)
            for time, (temperature, humidity) in dict(zip(times, pairs, strict=True)).items():
                # A driver that gets no answer gives both the same code, such as 0 or -1.
                if temperature == humidity and found[_HUMIDITY].get(time, 0) is None:
                    found[_TEMPERATURE][time] = None
        return found

    def _reading(self, name: str, value: Any) -> tuple[Channel, float | None] | None:
        meaning = self._feed.fields.get(name) or self._by_name(name, value)
        if meaning and meaning.relay:
            state = as_switch(value)
            on = None if state is None else float(state != meaning.inverted)
            return (sensor_for(meaning.relay, "relay").key, "relay"), on
        if meaning and meaning.sensor:
            sensor = sensor_for(meaning.sensor)
            return (sensor.key, "sensor"), _value(value, meaning, sensor)
        return None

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
            return Meaning(relay=key) if key else None
        return Meaning(sensor=key, unit=name.unit.symbol if name.unit else None) if key else None


def _value(written: Any, meaning: Meaning, sensor: Sensor) -> float | None:
    number, unit = as_quantity(written)
    if number is None or number in meaning.faults:
        return None
    if meaning.scale != 1 or meaning.offset:
        number = number * meaning.scale + meaning.offset
    value = converted(number, unit or (unit_named(meaning.unit) if meaning.unit else None), sensor.unit)
    value = as_number(value)
    return value if value is not None and sensor.accepts(value) else None
