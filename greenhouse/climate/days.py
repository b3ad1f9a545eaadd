"""The air by calendar day, weighted by time. Hours without readings are unknown, never dry."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo

import numpy as np

from greenhouse.climate.air import Air
from greenhouse.climate.favourable import FAVOURABLE
from greenhouse.readings.traces import Flags, Values
from greenhouse.times import HOUR, day_start, to_seconds

HUMID_FROM = 90
COMPLETE_SHARE = 0.9
DEGREE_DAY_BASE, DEGREE_DAY_CAP = 10, 30


@dataclass(frozen=True)
class Range:
    """What the readings show, and what it would be if all the unknown time counted too."""

    least: float
    most: float

    def words(self, unit: str = "") -> str:
        least, most = math.floor(self.least + 0.5), math.floor(self.most + 0.5)
        return (f"{least} {unit}" if least == most else f"{least} to {most} {unit}").strip()


def total(ranges: Iterable[Range]) -> Range:
    parts = list(ranges)
    return Range(sum(part.least for part in parts), sum(part.most for part in parts))


@dataclass(frozen=True, kw_only=True)
class AirDay:
    day: date
    # 23 or 25 at a clock change.
    length: float
    # Less than `length` for a day that is not over, whose figures are provisional.
    elapsed: float
    # Hours with both readings.
    known: float
    coldest: float | None
    warmest: float | None
    humid: Range
    # The mean temperature during the humid hours.
    humid_temperature: float | None
    mean_vpd: float | None
    mean_dew_point: float | None
    # By the disease's label.
    favourable: dict[str, Range]

    @property
    def provisional(self) -> bool:
        return self.elapsed < self.length

    @property
    def has_gaps(self) -> bool:
        return self.known < COMPLETE_SHARE * self.elapsed

    @property
    def complete(self) -> bool:
        return self.known >= COMPLETE_SHARE * self.length

    @property
    def degree_days(self) -> float | None:
        """None for an incomplete day, which may have lost its extremes."""
        if not self.complete or self.coldest is None or self.warmest is None:
            return None
        return degree_days(self.coldest, self.warmest)


def degree_days(coldest: float, warmest: float) -> float:
    return float(np.clip([coldest, warmest], DEGREE_DAY_BASE, DEGREE_DAY_CAP).mean()) - DEGREE_DAY_BASE


def air_days(air: Air, start: datetime, end: datetime, zone: tzinfo) -> list[AirDay]:
    """One for each day that the range touches, oldest first. Only time within the range counts."""
    temperature, humidity = air.temperature.values, air.humidity.values
    vpd, dew_point = air.vpd.values, air.dew_point.values
    both = ~np.isnan(vpd)
    favoured = {label: rule.holds(temperature, humidity) for label, rule in FAVOURABLE.items()}
    days = []
    day = start.astimezone(zone).date()
    while (midnight := to_seconds(day_start(day, zone))) < to_seconds(end):
        next_midnight = to_seconds(day_start(day + timedelta(1), zone))
        first, last = max(midnight, to_seconds(start)), min(next_midnight, to_seconds(end))
        hours, elapsed = air.temperature.hours(first, last), (last - first) / HOUR
        seen = temperature[(hours > 0) & air.temperature.known]
        humid = humidity >= HUMID_FROM
        days.append(
            AirDay(
                day=day,
                length=(next_midnight - midnight) / HOUR,
                elapsed=elapsed,
                known=_sum(hours, both),
                coldest=float(seen.min()) if len(seen) else None,
                warmest=float(seen.max()) if len(seen) else None,
                humid=_hours_when(humid, air.humidity.known, hours, elapsed),
                humid_temperature=weighted_mean(temperature, hours * humid),
                mean_vpd=weighted_mean(vpd, hours),
                mean_dew_point=weighted_mean(dew_point, hours),
                favourable={label: _hours_when(met, both, hours, elapsed) for label, met in favoured.items()},
            )
        )
        day += timedelta(1)
    return days


def _sum(hours: Values, which: Flags) -> float:
    # Rounded, or 120 readings of three minutes would fall just short of six hours.
    return round(float(hours[which].sum()), 6)


def _hours_when(met: Flags, known: Flags, hours: Values, elapsed: float) -> Range:
    return Range(_sum(hours, met & known), max(0.0, round(elapsed - _sum(hours, ~met & known), 6)))


def weighted_mean(values: Values, weights: Values) -> float | None:
    used = ~np.isnan(values) & (weights > 0)
    return round(float(np.average(values[used], weights=weights[used])), 6) if used.any() else None
