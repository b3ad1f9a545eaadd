"""One sensor's readings from a table, held as two lists since a table may have millions."""

from array import array
from collections.abc import Iterator
from math import nan
from operator import sub
from statistics import median_low
from typing import NamedTuple

from greenhouse.config.sensors import Sensor
from greenhouse.readings.rollups import Points
from greenhouse.times import DAY, HOUR, MINUTE

# Stored in one transaction.
READINGS_AT_ONCE = 50_000


class FileSeries(NamedTuple):
    device: str
    sensor: Sensor
    # In order, each once.
    times: list[int]
    # As written. None where the probe gave no number.
    values: list[float | None]

    @classmethod
    def of(cls, device: str, sensor: Sensor, points: Points) -> "FileSeries":
        times = sorted(points)
        return cls(device, sensor, times, list(map(points.get, times)))

    def points(self) -> Points:
        return dict(zip(self.times, self.values, strict=True))

    def parts(self) -> Iterator[tuple[Points, list[float | None]]]:
        """Its readings, with None for what the sensor cannot give, beside the values as written."""
        good: dict[float | None, float] = {
            value: value for value in set(self.values) if value is not None and self.sensor.accepts(value)
        }
        for start in range(0, len(self.times), READINGS_AT_ONCE):
            part = slice(start, start + READINGS_AT_ONCE)
            written = self.values[part]
            yield dict(zip(self.times[part], map(good.get, written), strict=True)), written

    def interval(self) -> int:
        usual_gap: int = median_low(list(map(sub, self.times[1:], self.times)) or [HOUR])
        return min(max(usual_gap, MINUTE), DAY)

    def fingerprint(self) -> bytes:
        values = array("d", [nan if value is None else value for value in self.values])
        name = repr((self.device, self.sensor.key, len(values))).encode()
        return name + array("q", self.times).tobytes() + values.tobytes()
