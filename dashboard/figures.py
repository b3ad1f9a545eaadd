"""Headline figures in words, for tiles on a page and for the weekly report alike."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np

from dashboard.wording import MISSING, YEAR_GOES_WITHOUT_SAYING, day_name, moment
from greenhouse.climate.air import DEW_POINT, VPD
from greenhouse.climate.days import DEGREE_DAY_BASE, DEGREE_DAY_CAP, AirDay, total, weighted_mean
from greenhouse.config.sensors import SENSORS, Sensor
from greenhouse.config.settings import Settings
from greenhouse.readings.devices import Device
from greenhouse.times import from_seconds
from greenhouse.water.summary import Water
from greenhouse.wording import count


class Figure(NamedTuple):
    name: str
    value: str
    note: str


def air_figures(days: Sequence[AirDay], settings: Settings) -> list[Figure]:
    unknown = round(sum(day.elapsed - day.known for day in days))
    incomplete = sum(day.has_gaps for day in days)
    coverage = f"{count(unknown, 'hour')} unknown" if unknown else "No hours unknown"
    thermometer = settings.in_units(SENSORS["temperature"])
    warmth = [day.degree_days for day in days if day.degree_days is not None]
    base, cap = (f"{thermometer.shown(limit):.0f}" for limit in (DEGREE_DAY_BASE, DEGREE_DAY_CAP))
    at_least = f"At least: {count(incomplete, 'day')} incomplete. " if incomplete else ""
    return [
        Figure("Humid hours", total(day.humid for day in days).words("h"), coverage),
        Figure(
            "Mean air VPD", _mean(VPD, [(day.mean_vpd, day.known) for day in days]), "Day and night together"
        ),
        Figure(
            "Mean dew point",
            _mean(settings.in_units(DEW_POINT), [(day.mean_dew_point, day.known) for day in days]),
            "Weighted by time",
        ),
        Figure(
            "Degree days",
            f"{thermometer.scale * sum(warmth):.0f}" if warmth else MISSING,
            f"{at_least}Base {base}, cap {cap} {thermometer.unit}" if warmth else "Needs one complete day",
        ),
    ]


def water_figures(water: Water, device: Device, settings: Settings) -> list[Figure]:
    """Only those that the device has the sensors for."""

    def day(time: datetime) -> str:
        local = time.astimezone(settings.zone)
        far_off = water.forecast and time - water.forecast.earliest > YEAR_GOES_WITHOUT_SAYING
        return f"{day_name(local)} {local.year}" if far_off else day_name(local)

    figures = []
    if "reservoir_distance" in device.channels:
        if water.percent is None:
            figures.append(Figure("Reservoir", MISSING, "No recent usable reading; check its probe"))
        elif forecast := water.forecast:
            figures += [
                Figure("Reservoir", f"{water.percent:.0f}% full", f"Uses {forecast.use:.1f}% a day"),
                Figure("Runs dry", day(forecast.dry), f"{day(forecast.earliest)} to {day(forecast.latest)}"),
            ]
        else:
            figures.append(Figure("Reservoir", f"{water.percent:.0f}% full", "A forecast needs a day of use"))
    if "soil_moisture" in device.channels:
        figures.append(_waterings(water, settings))
    if "buffer_pump" in device.channels:
        hours = water.pump_hours
        unknown = round(hours.most - hours.least) if hours else 0
        note = f"At least: {count(unknown, 'hour')} unknown" if unknown else "Short runs can be missed"
        figures.append(Figure("Buffer pump ran", f"{hours.least:.1f} h" if hours else MISSING, note))
    return figures


def _waterings(water: Water, settings: Settings) -> Figure:
    seen, unknown = water.waterings, round(water.soil_unknown_hours)
    if seen is None:
        return Figure("Waterings seen", MISSING, "No usable soil readings")
    last = f"Last {moment(from_seconds(seen[-1].time), settings.zone)}" if seen else "None showed in the soil"
    return Figure(
        "Waterings seen", str(len(seen)), f"{last}; {count(unknown, 'hour')} unknown" if unknown else last
    )


def _mean(sensor: Sensor, weighted: Sequence[tuple[float | None, float]]) -> str:
    mean = weighted_mean(*np.array(weighted, dtype=float).reshape(-1, 2).T)
    return MISSING if mean is None else sensor.format(mean)
