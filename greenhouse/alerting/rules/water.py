"""A buffer pump that does not fill its tank, a watering that did not show, and a reservoir running dry."""

from collections import defaultdict, deque
from collections.abc import Iterator
from datetime import time

import numpy as np

from greenhouse.alerting.evidence import Evidence
from greenhouse.alerting.findings import Change, Finding, Problem, dismissed, steady_changes
from greenhouse.times import HOUR, MINUTE, to_seconds
from greenhouse.water.reservoir import USE_DAYS, forecast, hourly_levels
from greenhouse.water.waterings import SOAKING, scheduled

# The firmware runs the pump below this level.
PUMP_BELOW = 30
TANK_MARGIN = 2
PUMP_PATIENCE = 30 * MINUTE
# A watering time counts once it has shown this often in its last few days.
PROVEN, OF_DAYS = 2, 5
# To raise, and to clear.
DAYS_LEFT, PERCENT_LEFT = (2, 3.5), (10, 15)


def buffer_pump(evidence: Evidence) -> Iterator[Finding]:
    tank, pump = evidence.watched("buffer_tank"), evidence.watched("buffer_pump")
    if tank is None or pump is None:
        yield from (dismissed("pump_off", ""), dismissed("pump_dry", ""))
        return
    levels, states = evidence.trusted(tank).good(), evidence.raw(pump).good()
    times = np.intersect1d(levels.times, states.times)
    level, on = levels.at(times), states.at(times) == 1
    rise = level - level[np.searchsorted(times, times - PUMP_PATIENCE)]
    filled = level >= PUMP_BELOW + TANK_MARGIN

    def idle(first: int, last: int) -> Problem:
        return Problem(
            since=int(times[first]),
            sensor=tank.sensor.key,
            title="the buffer pump is not starting",
            message=f"The buffer tank is at {tank.sensor.format(level[last])}, yet its pump is off.",
            advice=f"It should run under {PUMP_BELOW}%. Restart the rig, and check the pump's relay.",
        )

    def dry(first: int, last: int) -> Problem:
        return Problem(
            since=int(times[first]),
            sensor=tank.sensor.key,
            severity="critical",
            title="the buffer pump is running dry",
            message=f"The pump is on, but its tank is at {tank.sensor.format(level[last])} and not rising.",
            advice="Switch it off before it burns out, then check the reservoir and the hose.",
        )

    slate = evidence.clean_slate(tank)
    off, stalled = ~on & (level < PUMP_BELOW), on & (rise < TANK_MARGIN)
    working = (rise >= TANK_MARGIN) | (~on & (level >= PUMP_BELOW))
    idle_changes = steady_changes(times, idle, bad=off, bad_for=PUMP_PATIENCE, sound=on | filled)
    dry_changes = steady_changes(times, dry, bad=stalled, bad_for=PUMP_PATIENCE, sound=working)
    yield Finding("pump_off", "", slate + idle_changes, unless=("flat_line",))
    yield Finding("pump_dry", "", slate + dry_changes, unless=("flat_line",))


def missed_watering(evidence: Evidence) -> Iterator[Finding]:
    soil = evidence.watched("soil_moisture")
    if soil is None or not evidence.settings.watering_times:
        yield dismissed("missed_watering", "")
        return
    record: dict[time, deque[bool]] = defaultdict(lambda: deque(maxlen=OF_DAYS))
    changes: list[Change] = []
    overdue: set[time] = set()
    for due, showed in scheduled(evidence.trusted(soil, OF_DAYS + 1), evidence.settings):
        clock, judged = due.time(), to_seconds(due) + SOAKING
        if showed:
            overdue.discard(clock)
            # One pump may have failed while another still waters.
            if not overdue:
                changes.append(Change(min(judged, int(evidence.reports[-1])), None))
        elif sum(record[clock]) >= PROVEN:
            overdue.add(clock)
            problem = Problem(
                since=to_seconds(due),
                sensor=soil.sensor.key,
                title="a watering did not reach the soil",
                message=f"Soil moisture did not rise after the {clock:%H:%M} watering, as it usually does.",
                advice="Check the pumps, the hoses and the buffer tank, and water by hand.",
            )
            changes.append(Change(judged, problem))
        else:
            overdue.discard(clock)
        record[clock].append(showed)
    yield Finding("missed_watering", "", changes)


def reservoir_low(evidence: Evidence) -> Iterator[Finding]:
    channel = evidence.watched("reservoir_distance")
    if channel is None:
        yield dismissed("reservoir_low", "")
        return
    levels = hourly_levels(evidence.trusted(channel, USE_DAYS + 1), channel, evidence.settings.reservoir)
    recent = np.flatnonzero(levels.times >= evidence.since - 3 * HOUR)
    times, percent = levels.times[recent], levels.values[recent]
    forecasts = [forecast(levels, index) for index in recent.tolist()]
    days_left = np.array([each.days_left if each else np.inf for each in forecasts])

    def describe(first: int, last: int) -> Problem:
        message = f"The reservoir is {percent[last]:.0f}% full"
        if outlook := forecasts[last]:
            dry = outlook.dry.astimezone(evidence.settings.zone)
            message += f", and will be dry about {dry:%A} {dry.day} {dry:%B}"
        return Problem(
            since=int(times[first]),
            sensor=channel.sensor.key,
            title="the reservoir is running out",
            message=f"{message}.",
            advice="Refill it. If it is in fact full, correct its depth and direction in Settings.",
        )

    low = (days_left <= DAYS_LEFT[0]) | (percent < PERCENT_LEFT[0])
    ample = (days_left >= DAYS_LEFT[1]) & (percent >= PERCENT_LEFT[1])
    changes = steady_changes(times, describe, bad=low, bad_for=HOUR, sound=ample, sound_for=15 * MINUTE)
    yield Finding("reservoir_low", "", changes)
