"""Waterings as the soil shows them, since the pumps' five-second runs fall between two readings."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from greenhouse.config.settings import Settings
from greenhouse.readings.traces import Trace, runs
from greenhouse.times import HOUR, MINUTE, from_seconds, to_seconds

# In points of soil moisture.
LEAST_RISE = 3
TOO_WET_TO_RISE = 95
SOAKING = HOUR
# The rig's clock may be a little ahead of ours.
EARLY = 10 * MINUTE


@dataclass(frozen=True)
class Watering:
    time: int
    rise: float


def waterings(moisture: Trace) -> list[Watering]:
    """Rises that hold for two readings. One across a gap cannot be dated, and does not count."""
    good = moisture.good()
    times, values = good.times, good.values
    if len(times) < 3:
        return []
    stretch = np.cumsum(np.diff(times, prepend=times[0]) > good.hold)
    earlier = np.maximum(
        np.searchsorted(times, times - max(SOAKING, good.hold)), np.searchsorted(stretch, stretch)
    )
    # The higher of two readings before, against the lower of two after, so that one odd reading is no rise.
    before = np.maximum(
        values[earlier], values[np.minimum(earlier + 1, np.maximum(np.arange(len(times)) - 1, 0))]
    )
    rises = np.minimum(values[:-1], values[1:]) - before[:-1]
    found: list[Watering] = []
    for first, last in runs((rises >= LEAST_RISE) & (stretch[:-1] == stretch[1:])):
        if not found or times[first] - found[-1].time > SOAKING:
            found.append(Watering(int(times[first]), float(rises[first : last + 1].max())))
    return found


def scheduled(moisture: Trace, settings: Settings) -> Iterator[tuple[datetime, bool]]:
    """Each scheduled watering that the readings can judge, oldest first, and whether it showed."""
    if not len(moisture.times):
        return
    seen = np.array([watering.time for watering in waterings(moisture)])
    day, last_day = (from_seconds(time).astimezone(settings.zone).date() for time in moisture.times[[0, -1]])
    while day <= last_day:
        for clock in sorted(settings.watering_times):
            local = datetime.combine(day, clock, settings.zone)
            due = to_seconds(local)
            start, end = due - EARLY, due + SOAKING
            before = moisture.between(start - moisture.hold, start)
            covered = moisture.hours(start, end)[moisture.known].sum() * HOUR >= end - start - 1
            if ((seen >= start) & (seen <= end)).any():
                yield local, True
            elif covered and end <= moisture.times[-1] and len(before) and before.max() < TOO_WET_TO_RISE:
                yield local, False
        day += timedelta(1)
