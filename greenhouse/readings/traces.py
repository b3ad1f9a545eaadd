"""A stretch of one channel's readings as arrays, with the rules for gaps, spikes and stuck probes."""

from dataclasses import dataclass, replace

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from greenhouse.config.sensors import Sensor
from greenhouse.readings.devices import Channel
from greenhouse.store import Store
from greenhouse.store.schema import readings
from greenhouse.times import HOUR

Times = NDArray[np.int64]
Values = NDArray[np.float64]
Flags = NDArray[np.bool_]

FLAT_READINGS = 10
# A probe that gives whole numbers rests on one for longer.
WHOLE_NUMBER_PATIENCE = 3
SATURATED = 99.5
# A lone reading this many of the sensor's margins beyond both neighbours is the probe, not the greenhouse.
SPIKE_MARGINS = 5


@dataclass(frozen=True)
class Trace:
    times: Times
    # NaN for a fault.
    values: Values
    # For how many seconds a reading speaks, if no other follows it.
    hold: int

    @property
    def known(self) -> Flags:
        return ~np.isnan(self.values)

    def good(self) -> "Trace":
        return replace(self, times=self.times[self.known], values=self.values[self.known])

    def without(self, faults: Flags) -> "Trace":
        return replace(self, values=np.where(faults, np.nan, self.values))

    def at(self, times: Times) -> Values:
        """The readings made at exactly these times, and NaN where there is none."""
        found = np.full(len(times), np.nan)
        _, theirs, ours = np.intersect1d(times, self.times, assume_unique=True, return_indices=True)
        found[theirs] = self.values[ours]
        return found

    def between(self, start: int, end: int) -> Values:
        """The good readings from `start` up to but not including `end`."""
        values = self.values[slice(*np.searchsorted(self.times, (start, end)))]
        return values[~np.isnan(values)]

    def hours(self, start: int, end: int) -> Values:
        """How much of the range each reading speaks for. What is left over is unknown."""
        until = np.minimum(np.append(self.times[1:], end), self.times + self.hold)
        hours: Values = (np.clip(until, start, end) - np.clip(self.times, start, end)) / HOUR
        return hours


def load_trace(store: Store, channel: Channel, start: int, end: int) -> Trace:
    """Every report in the range, and those just before it that still speak at its start."""
    hold = int(channel.hold.total_seconds())
    query = sa.select(readings.c.time, readings.c.value).order_by(readings.c.time)
    query = query.where(readings.c.series_id == channel.id, readings.c.time.between(start - hold, end))
    with store.read() as connection:
        rows = connection.execute(query).all()
    return Trace(
        np.array([row[0] for row in rows], dtype=np.int64),
        np.array([row[1] for row in rows], dtype=np.float64),
        hold,
    )


def load_trusted(store: Store, channel: Channel, start: int, end: int) -> Trace:
    """As `load_trace`, from early enough to know a probe that was already stuck."""
    lead = int(WHOLE_NUMBER_PATIENCE * (channel.sensor.flat_hours or 0) * HOUR)
    return trusted(load_trace(store, channel, start - lead, end), channel.sensor)


def trusted(trace: Trace, sensor: Sensor) -> Trace:
    """With spikes and a stuck probe's values turned into faults."""
    return trace.without(flat(trace, sensor) | _spikes(trace, sensor))


def runs(flags: Flags) -> list[tuple[int, int]]:
    """The first and the last index of each unbroken run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), (edges[1::2] - 1).tolist(), strict=True))


def could_be_stuck(values: Values, sensor: Sensor) -> Flags:
    if sensor.stuck_at:
        return np.isin(values, sensor.stuck_at)
    # Saturated air really does read the same for hours.
    return values < (SATURATED if sensor.key == "humidity" else np.inf)


def flat(trace: Trace, sensor: Sensor) -> Flags:
    """Which readings belong to a run of one value that a working probe would not give."""
    found = np.zeros(len(trace.times), dtype=bool)
    good = trace.good()
    if sensor.flat_hours is None or not len(good.times):
        return found
    starts = np.flatnonzero(np.diff(good.values, prepend=np.nan) != 0)
    sizes = np.diff(starts, append=len(good.values))
    values = good.values[starts]
    # Time in a gap does not count.
    hours = np.add.reduceat(good.hours(good.times[0], good.times[-1]), starts)
    patience = np.where((values % 1 == 0) & (not sensor.stuck_at), WHOLE_NUMBER_PATIENCE, 1)
    long = (sizes >= FLAT_READINGS) & (hours.round(6) >= patience * sensor.flat_hours)
    found[trace.known] = np.repeat(long & could_be_stuck(values, sensor), sizes)
    return found


def _spikes(trace: Trace, sensor: Sensor) -> Flags:
    found = np.zeros(len(trace.times), dtype=bool)
    if sensor.margin:
        steps = np.where(np.diff(trace.times) <= trace.hold, np.diff(trace.values), 0)
        jumps = np.abs(steps) > SPIKE_MARGINS * sensor.margin
        found[1:-1] = jumps[:-1] & jumps[1:] & (steps[:-1] * steps[1:] < 0)
    return found
