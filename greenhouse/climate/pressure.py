"""How much the climate has favoured each tomato disease. It shows what is possible, not what is present."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import Literal

from greenhouse.climate.air import Air, load_air
from greenhouse.climate.blight import HUTTON_COLDEST, HUTTON_HOURS, daily_severity, hutton_day, hutton_period
from greenhouse.climate.days import HUMID_FROM, AirDay, Range, air_days, total
from greenhouse.climate.favourable import FAVOURABLE
from greenhouse.config.sensors import SENSORS, Sensor
from greenhouse.config.settings import Settings
from greenhouse.readings.devices import Device
from greenhouse.readings.diary import latest_entry
from greenhouse.store import Store
from greenhouse.times import day_start
from greenhouse.wording import count

Level = Literal["low", "raised", "high", "unknown"]

MODELLED_CROP = "tomato"
# The days that are worked out, so that a year of history costs no more than a month.
MOST_DAYS = 31
RECENT_DAYS = 3
# Where "raised" and "high" begin.
DAILY_HOURS, DAILY_SEVERITY, SUMMED_SEVERITY = (4, 10), (1, 3), (8, 15)
HOURLY = {
    "leaf_mold": ("Leaf mold", "Keep humidity under 85% by venting and moving the air."),
    "powdery_mildew": (
        "Powdery mildew",
        "Move the air between the plants; drier air alone does not stop it.",
    ),
    "spider_mites": ("Spider mites", "Keep humidity over 50% on hot days by wetting the paths."),
}


@dataclass(frozen=True, kw_only=True)
class Pressure:
    name: str
    level: Level
    reason: str
    # The one change of climate that would lower it.
    remedy: str
    # Each day's level and its figure in words.
    days: dict[date, tuple[Level, str]]


@dataclass(frozen=True)
class Outlook:
    air: Air
    days: list[AirDay]
    # Empty for a crop that the models were not made for.
    pressures: list[Pressure]


def outlook(store: Store, device: Device, settings: Settings, end: datetime) -> Outlook | None:
    """The month up to `end`. None for a device that had not measured the air by then."""
    zone = settings.zone
    first_day = (end - timedelta.resolution).astimezone(zone).date() - timedelta(MOST_DAYS - 1)
    start = day_start(max(first_day, device.first_seen.astimezone(zone).date()), zone)
    air = load_air(store, device, start, end)
    days = air_days(air, start, end, zone) if air else []
    if air is None or not days:
        return None
    if settings.crop != MODELLED_CROP:
        return Outlook(air, days, [])
    treatment = latest_entry(store, "sprayed", end)
    treated = treatment.time if treatment and start <= treatment.time else None
    thermometer = settings.in_units(SENSORS["temperature"])
    pressures = [
        _late_blight(days, thermometer),
        _early_blight(days, air_days(air, treated, end, zone) if treated else None),
        *(_by_hours(label, days, thermometer) for label in HOURLY),
    ]
    return Outlook(air, days, pressures)


def level_of(figure: Range, steps: tuple[float, float], days: float = 1) -> Level:
    """Never "low" if the unknown hours could have made it more."""
    raised, high = (step * days for step in steps)
    if figure.least >= raised:
        return "high" if figure.least >= high else "raised"
    return "unknown" if figure.most >= raised else "low"


def _late_blight(days: Sequence[AirDay], thermometer: Sensor) -> Pressure:
    levels: dict[bool | None, Level] = {True: "raised", False: "low", None: "unknown"}
    periods = {second.day for first, second in pairwise(days) if hutton_period(first, second)}
    by_day = {
        day.day: ("high" if day.day in periods else levels[hutton_day(day)], day.humid.words("humid hours"))
        for day in days
    }
    # Today is open until evening, and is no gap.
    settled = [day for day in days if not day.provisional or day.has_gaps or hutton_day(day) is not None]
    recent = {by_day[day.day][0] for day in settled[-RECENT_DAYS:]}
    criteria = (
        f"{HUTTON_HOURS} hours at {HUMID_FROM}% humidity and nothing under "
        f"{thermometer.shown(HUTTON_COLDEST):.0f} {thermometer.unit}"
    )
    reasons: dict[Level, str] = {
        "high": f"Two days in a row had {criteria}: a Hutton period.",
        "raised": f"A recent day had {criteria}. Two in a row make a Hutton period.",
        "unknown": "Too many hours are unknown to rule out a Hutton period.",
        "low": f"No recent day had {criteria} (the Hutton criteria).",
    }
    level: Level = next((level for level in reasons if level in recent), "unknown")
    remedy = f"Heat and vent before dawn, to keep humid hours under {HUTTON_HOURS} a day."
    return Pressure(name="Late blight", level=level, reason=reasons[level], remedy=remedy, days=by_day)


def _early_blight(days: Sequence[AirDay], since_treatment: Sequence[AirDay] | None) -> Pressure:
    counted = days if since_treatment is None else since_treatment
    summed = total(map(daily_severity, counted))
    since = _lately(days) if since_treatment is None else "since the last spray"
    return Pressure(
        name="Early blight and Septoria",
        level=level_of(summed, SUMMED_SEVERITY),
        reason=(
            f"TOMCAST severity adds up to {summed.words()} {since}{_gaps(counted)}. "
            "Field growers act at 15 to 20."
        ),
        remedy=f"Vent at dusk, to shorten the hours at {HUMID_FROM}% humidity.",
        days={
            day.day: (level_of(value, DAILY_SEVERITY), f"severity {value.words()}")
            for day in days
            for value in [daily_severity(day)]
        },
    )


def _by_hours(label: str, days: Sequence[AirDay], thermometer: Sensor) -> Pressure:
    name, remedy = HOURLY[label]
    level, reason = favoured(label, days[-RECENT_DAYS:], thermometer)
    by_day = {
        day.day: (level_of(hours, DAILY_HOURS), hours.words("favourable hours"))
        for day in days
        for hours in [day.favourable[label]]
    }
    return Pressure(name=name, level=level, reason=reason, remedy=remedy, days=by_day)


def favoured(label: str, days: Sequence[AirDay], thermometer: Sensor) -> tuple[Level, str]:
    """How far these days favoured the disease, and the reason."""
    hours = total(day.favourable[label] for day in days)
    level = level_of(hours, DAILY_HOURS, max(1, sum(day.elapsed for day in days) / 24))
    air = FAVOURABLE[label].words(thermometer)
    return level, f"{hours.words('hours')} at {air}, {_lately(days)}{_gaps(days)}."


def _gaps(days: Sequence[AirDay]) -> str:
    incomplete = sum(day.has_gaps for day in days)
    return f" ({count(incomplete, 'day')} incomplete)" if incomplete else ""


def _lately(days: Sequence[AirDay]) -> str:
    return "in one day" if len(days) == 1 else f"in the last {len(days)} days"
