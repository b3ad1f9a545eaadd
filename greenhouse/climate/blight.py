"""Two published field models: the Hutton criteria for late blight, and TOMCAST for early blight."""

import math
from bisect import bisect_right

from greenhouse.climate.days import AirDay, Range

HUTTON_COLDEST, HUTTON_HOURS = 10, 6
# For each range of mean temperature, the humid hours at which the severity values 1 to 4 begin.
TOMCAST = {
    (13, 18): (7, 16, 21),
    (18, 21): (4, 9, 16, 23),
    (21, 26): (3, 6, 13, 21),
    (26, 30): (4, 9, 16, 23),
}


def hutton_day(day: AirDay) -> bool | None:
    """None where the gaps, or the hours still to come, leave it open."""
    too_cold = day.coldest is not None and day.coldest < HUTTON_COLDEST
    if too_cold or day.humid.most + day.length - day.elapsed < HUTTON_HOURS:
        return False
    return True if day.complete and day.humid.least >= HUTTON_HOURS else None


def hutton_period(first: AirDay, second: AirDay) -> bool | None:
    days = {hutton_day(first), hutton_day(second)}
    return False if False in days else None if None in days else True


def severity_value(temperature: float, humid_hours: float) -> int:
    for (coldest, too_warm), starts in TOMCAST.items():
        if coldest <= temperature < too_warm:
            return bisect_right(starts, math.floor(humid_hours))
    return 0


def daily_severity(day: AirDay) -> Range:
    if day.humid_temperature is None:
        # Nothing says how warm the unknown hours were, so the worst row counts.
        return Range(0, max(severity_value(coldest, day.humid.most) for coldest, _ in TOMCAST))
    return Range(*(severity_value(day.humid_temperature, h) for h in (day.humid.least, day.humid.most)))
