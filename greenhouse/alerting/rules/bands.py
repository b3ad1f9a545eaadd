"""A sensor outside its limits."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from greenhouse.alerting.evidence import Evidence
from greenhouse.alerting.findings import (
    Change,
    Finding,
    Problem,
    dismissed,
    in_order,
    lasting,
    steady_changes,
)
from greenhouse.alerting.records import Kind
from greenhouse.readings.daylight import bounds, limits_at
from greenhouse.readings.devices import Channel
from greenhouse.readings.traces import Trace, Values, runs
from greenhouse.times import MINUTE, to_seconds

WARNING_AFTER = 15 * MINUTE
# Three readings from the stock rig.
CRITICAL_AFTER = 6 * MINUTE
CLEAR_AFTER = 15 * MINUTE
SIDES: tuple[Kind, Kind] = ("too_low", "too_high")


def out_of_band(evidence: Evidence) -> Iterator[Finding]:
    for channel in evidence.device.sensors:
        yield from band_findings(evidence, channel)


def band_findings(evidence: Evidence, channel: Channel) -> Iterator[Finding]:
    key = channel.sensor.key
    limits = evidence.settings.limits(channel.sensor)
    if not (limits.watched and evidence.watched(key)):
        yield from (dismissed(kind, key) for kind in SIDES)
        return
    trace = evidence.trusted(channel).good()
    # At dawn and dusk the looser limit raises and the tighter clears, so that the hour alone does neither.
    loose, tight = (limits_at(trace.times, limits, evidence.settings, tight=each) for each in (False, True))
    for kind, *targets, safe in zip(SIDES, loose, tight, bounds(limits.safe), strict=True):
        limit, clearing = (np.where(np.isfinite(target), target, safe) for target in targets)
        changes = evidence.clean_slate(channel) + _beyond(
            evidence, channel, trace, kind, limit, clearing, safe
        )
        yield Finding(kind, key, changes, unless=("flat_line", "pump_off", "pump_dry"))


def _beyond(
    evidence: Evidence,
    channel: Channel,
    trace: Trace,
    kind: Kind,
    limit: Values,
    clearing: Values,
    safe: float,
) -> list[Change]:
    sensor, times, high = channel.sensor, trace.times, kind == "too_high"
    outwards = 1 if high else -1
    excess = outwards * (trace.values - limit)
    bad = excess > 0

    def describe(first: int, last: int) -> Problem:
        worst = first + int(np.argmax(excess[first : last + 1]))
        went, bound = ("rose", "above its maximum") if high else ("fell", "below its minimum")
        return Problem(
            since=int(times[first]),
            sensor=sensor.key,
            excess=float(excess[worst]),
            title=f"{sensor.inline_name} is too {'high' if high else 'low'}",
            message=(
                f"{sensor.name} {went} to {sensor.format(trace.values[worst])}, "
                f"{bound} of {sensor.format(limit[worst])}."
            ),
            advice=sensor.remedies[high],
        )

    sound = outwards * (trace.values - clearing) <= -sensor.margin
    changes = steady_changes(
        times, describe, bad=bad, bad_for=WARNING_AFTER, sound=sound, sound_for=CLEAR_AFTER
    )
    for first, sure, last in lasting(times, bad & (outwards * (trace.values - safe) > 0), CRITICAL_AFTER):
        changes.append(Change(int(times[sure]), replace(describe(first, last), severity="critical")))
    for first, last in runs(bad)[-1:]:
        if last == len(times) - 1 and times[last] - times[first] < WARNING_AFTER:
            # Too short to be sure of, but with nothing before it or after it to say that it is a spike.
            if times[first] == to_seconds(channel.first_report):
                changes.append(Change(int(times[first]), describe(first, last)))
            elif evidence.now - times[last] > max(trace.hold, WARNING_AFTER):
                changes.append(Change(int(times[last]) + WARNING_AFTER, describe(first, last)))
    return in_order(changes)
