"""Temperature and humidity side by side, and what follows from one row of them. Units: °C, % and kPa."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from greenhouse.config.sensors import Band, Sensor
from greenhouse.config.targets import Limits
from greenhouse.readings.devices import Device
from greenhouse.readings.traces import Trace, Values, load_trusted
from greenhouse.store import Store
from greenhouse.times import to_seconds

VPD = Sensor(key="vpd", name="Air VPD", unit="kPa", decimals=2)
DEW_POINT = Sensor(key="dew_point", name="Dew point", unit="°C", decimals=1)
VPD_LIMITS = {"tomato": Limits(Band(0.5, 1.2), Band(0.3, None), Band())}

# The Tetens form over liquid water, as in equation 11 of FAO-56.
_AT_FREEZING, _SLOPE, _OFFSET = 0.6108, 17.27, 237.3


def saturation_pressure(temperature: Values) -> Values:
    return _AT_FREEZING * np.exp(_SLOPE * temperature / (temperature + _OFFSET))


def vapour_pressure_deficit(temperature: Values, humidity: Values) -> Values:
    return saturation_pressure(temperature) * (1 - _share(humidity))


def dew_point(temperature: Values, humidity: Values) -> Values:
    exponent = np.log(_share(humidity) * saturation_pressure(temperature) / _AT_FREEZING)
    point: Values = _OFFSET * exponent / (_SLOPE - exponent)
    return point


def _share(humidity: Values) -> Values:
    """A little over 100% is saturation."""
    return np.where((humidity > 0) & (humidity <= 105), np.minimum(humidity, 100) / 100, np.nan)


@dataclass(frozen=True)
class Air:
    """Two traces with the same times."""

    temperature: Trace
    humidity: Trace

    @property
    def vpd(self) -> Trace:
        return self._derived(vapour_pressure_deficit(self.temperature.values, self.humidity.values))

    @property
    def dew_point(self) -> Trace:
        return self._derived(dew_point(self.temperature.values, self.humidity.values))

    def _derived(self, values: Values) -> Trace:
        return Trace(self.temperature.times, values, self.temperature.hold)


def load_air(store: Store, device: Device, start: datetime, end: datetime) -> Air | None:
    """None for a device that does not measure both."""
    if not {"temperature", "humidity"} <= device.channels.keys():
        return None
    traces = [
        load_trusted(store, device.channels[key], to_seconds(start), to_seconds(end))
        for key in ("temperature", "humidity")
    ]
    times = np.union1d(traces[0].times, traces[1].times)
    return Air(*(Trace(times, trace.at(times), trace.hold) for trace in traces))
