"""How full the reservoir is, how fast it empties, and when it will run dry."""

from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from greenhouse.config.settings import Reservoir
from greenhouse.readings.devices import Channel
from greenhouse.readings.traces import Trace
from greenhouse.times import DAY, HOUR, from_seconds

USE_DAYS = 7
REFILL_PERCENT = 2
# Pumps run at set hours, so only most of a day shows a day's use.
LEAST_HOURS_A_DAY = 18
# Less than this, in percent a day, is evaporation and noise.
LEAST_USE = 0.2
# The range is at least this share either way, since a week of days is a small sample.
LEAST_DOUBT = 0.15


@dataclass(frozen=True)
class Forecast:
    """Percent of a full reservoir a day: the median of the last week's days, the least and the most."""

    time: int
    percent: float
    use: float
    least_use: float
    most_use: float

    @property
    def days_left(self) -> float:
        return self.percent / self.use

    @property
    def dry(self) -> datetime:
        return self._dry_at(self.use)

    @property
    def earliest(self) -> datetime:
        return self._dry_at(self.most_use)

    @property
    def latest(self) -> datetime:
        return self._dry_at(self.least_use)

    def _dry_at(self, use: float) -> datetime:
        return from_seconds(self.time + int(DAY * self.percent / use))


def percent_full(channel: Channel, reservoir: Reservoir) -> float | None:
    """None at the firmware's cap, which it gives for a misread echo too."""
    if channel.value is None or channel.value in channel.sensor.stuck_at:
        return None
    return reservoir.percent_full(channel.value)


def hourly_levels(distances: Trace, channel: Channel, reservoir: Reservoir) -> Trace:
    """Percent full as each hour's median, dated by its last reading."""
    good = distances.without(np.isin(distances.values, channel.sensor.stuck_at)).good()
    if not len(good.times):
        return good
    ends = np.flatnonzero(np.diff(good.times // HOUR))
    medians = [float(np.median(hour)) for hour in np.split(good.values, ends + 1)]
    levels = np.array([reservoir.percent_full(distance) for distance in medians])
    return replace(good, times=good.times[np.append(ends, -1)], values=levels, hold=max(good.hold, 2 * HOUR))


def daily_use(levels: Trace, until: int) -> list[float]:
    """For each 24 hours of the week up to `until` that has enough readings, less refills and gaps."""
    seconds, falls = np.diff(levels.times), -np.diff(levels.values)
    days_back = (until - levels.times[1:]) // DAY
    counted = (seconds <= levels.hold) & (falls > -REFILL_PERCENT) & (days_back >= 0) & (days_back < USE_DAYS)
    known, used = (np.bincount(days_back[counted], each[counted]) for each in (seconds, falls))
    enough = known >= LEAST_HOURS_A_DAY * HOUR
    return [max(0.0, float(use)) for use in DAY * used[enough] / known[enough]]


def forecast(levels: Trace, index: int = -1) -> Forecast | None:
    """As it stood at one of the levels. None without a day of readings, or if no water is being used."""
    if not len(levels.times):
        return None
    time = int(levels.times[index])
    uses = daily_use(levels, time)
    use = float(np.median(uses)) if uses else 0
    if use < LEAST_USE:
        return None
    least, most = min(*uses, use * (1 - LEAST_DOUBT)), max(*uses, use * (1 + LEAST_DOUBT))
    return Forecast(time, float(levels.values[index]), use, max(least, LEAST_USE / 2), most)
