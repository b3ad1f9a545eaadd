"""Which of a sensor's limits hold at a given time."""

import math
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from greenhouse.config.sensors import Band
from greenhouse.config.settings import Settings
from greenhouse.config.targets import Limits
from greenhouse.readings.traces import Flags, Times, Values
from greenhouse.times import HOUR, MINUTE, from_seconds, to_seconds

# A house takes time to warm and to cool, so this near a change the looser of the two limits holds.
TWILIGHT = 2 * HOUR
STEP = 15 * MINUTE
LONGEST_STEPPED = timedelta(days=8)


class BandStep(NamedTuple):
    start: datetime
    end: datetime
    low: float
    high: float


def is_day(times: Times, settings: Settings) -> Flags:
    steps, place = np.unique(times // STEP * STEP, return_inverse=True)
    days = [settings.daytime.include(datetime.fromtimestamp(step, settings.zone)) for step in steps.tolist()]
    return np.array(days, dtype=bool)[place]


def bounds(band: Band) -> tuple[float, float]:
    return -math.inf if band.low is None else band.low, math.inf if band.high is None else band.high


def limits_at(
    times: Times, limits: Limits, settings: Settings, *, tight: bool = False
) -> tuple[Values, Values]:
    """The lowest and the highest that is on target at each time. An open side is infinite."""
    day, night = bounds(limits.day), bounds(limits.night)
    if day == night:
        return np.full(len(times), day[0]), np.full(len(times), day[1])
    near = is_day(np.concatenate([times - TWILIGHT, times, times + TWILIGHT]), settings).reshape(3, -1)
    lows, highs = np.where(near, day[0], night[0]), np.where(near, day[1], night[1])
    return (lows.max(axis=0), highs.min(axis=0)) if tight else (lows.min(axis=0), highs.max(axis=0))


def band_at(time: datetime, limits: Limits, settings: Settings) -> Band:
    sides = limits_at(np.array([to_seconds(time)]), limits, settings)
    return Band(*(float(side[0]) if np.isfinite(side[0]) else None for side in sides))


def band_steps(start: datetime, end: datetime, limits: Limits, settings: Settings) -> list[BandStep]:
    """For drawing. Over a long range day and night blur into one band that holds both."""
    if end - start > LONGEST_STEPPED:
        lows, highs = zip(bounds(limits.day), bounds(limits.night), strict=True)
        return [BandStep(start, end, min(lows), max(highs))]
    times = np.arange(to_seconds(start) // STEP * STEP, to_seconds(end) + 1, STEP)
    low, high = limits_at(times, limits, settings)
    changes = [0, *(np.flatnonzero((low[1:] != low[:-1]) | (high[1:] != high[:-1])) + 1).tolist()]
    edges = [start, *(from_seconds(times[index]) for index in changes[1:]), end]
    return [
        BandStep(since, until, float(low[index]), float(high[index]))
        for (since, until), index in zip(pairwise(edges), changes, strict=True)
    ]
