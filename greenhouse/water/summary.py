"""A device's water over the last week."""

from dataclasses import dataclass
from datetime import datetime

from greenhouse.climate.days import Range
from greenhouse.config.settings import Settings
from greenhouse.readings.devices import Device
from greenhouse.readings.traces import Trace, load_trusted
from greenhouse.store import Store
from greenhouse.times import DAY, HOUR, to_seconds
from greenhouse.water.reservoir import USE_DAYS, Forecast, forecast, hourly_levels
from greenhouse.water.waterings import Watering, waterings

# An older level says too little about the present to forecast from.
OLDEST_LEVEL = 6 * HOUR
WATER_CHANNELS = {"reservoir_distance", "soil_moisture", "buffer_pump"}


@dataclass(frozen=True, kw_only=True)
class Water:
    """A field is None where the device has no such sensor, or no usable reading from it."""

    percent: float | None
    forecast: Forecast | None
    waterings: list[Watering] | None
    # In which a watering would not have shown.
    soil_unknown_hours: float
    pump_hours: Range | None


def water_week(store: Store, device: Device, settings: Settings, until: datetime) -> Water:
    end = to_seconds(until)
    start = max(end - USE_DAYS * DAY, to_seconds(device.first_seen))
    traces = {
        key: trace
        for key in device.channels.keys() & WATER_CHANNELS
        if len((trace := load_trusted(store, device.channels[key], start, end)).between(start, end + 1))
    }
    levels = None
    if distances := traces.get("reservoir_distance"):
        levels = hourly_levels(distances, device.channels["reservoir_distance"], settings.reservoir)
        if not len(levels.between(end - OLDEST_LEVEL, end + 1)):
            levels = None
    soil, pump = traces.get("soil_moisture"), traces.get("buffer_pump")
    return Water(
        percent=float(levels.values[-1]) if levels else None,
        forecast=forecast(levels) if levels else None,
        waterings=[each for each in waterings(soil) if each.time >= start] if soil else None,
        soil_unknown_hours=(end - start) / HOUR - (soil.hours(start, end)[soil.known].sum() if soil else 0),
        pump_hours=_hours_on(pump, start, end) if pump else None,
    )


def _hours_on(relay: Trace, start: int, end: int) -> Range:
    hours = relay.hours(start, end)
    return Range(float(hours[relay.values == 1].sum()), (end - start) / HOUR - hours[relay.values == 0].sum())
