"""A rig that has gone silent, and a probe that is dead or stuck on a live one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from greenhouse.alerting.evidence import Evidence
from greenhouse.alerting.findings import Change, Finding, Problem, dismissed, lasting, steady_changes
from greenhouse.readings.devices import Channel
from greenhouse.readings.traces import Flags, could_be_stuck, flat
from greenhouse.times import HOUR, MINUTE, from_seconds, in_words, to_seconds

SILENT_AFTER = 15 * MINUTE
DEAD_AFTER = 15 * MINUTE


def silent_rig(evidence: Evidence) -> Iterator[Finding]:
    times, imported = evidence.reports, evidence.device.imported
    patience = max(SILENT_AFTER, *(each.hold.total_seconds() for each in evidence.device.channels.values()))
    following = np.append(times[1:], evidence.now)
    changes = [Change(int(times[0]), None)]
    for index in np.flatnonzero(following - times > patience).tolist():
        last, until = int(times[index]), int(following[index])
        problem = Problem(
            since=last,
            severity="warning" if imported else "critical",
            title="the imported readings have stopped" if imported else "the rig has gone silent",
            message=f"No readings for {in_words(from_seconds(until) - from_seconds(last))}.",
            advice="Import a newer file, or connect a rig."
            if imported
            else "Check the rig's power and Wi-Fi, and that this machine is online.",
        )
        changes.append(Change(last + int(patience), problem))
        if index + 1 < len(times):
            changes.append(Change(until, None))
    yield Finding("no_data", "", changes)


def failed_probes(evidence: Evidence) -> Iterator[Finding]:
    probes = defaultdict(list)
    for channel in evidence.device.sensors:
        probes[channel.sensor.probe or channel.sensor.key].append(channel)
    for probe, channels in probes.items():
        watched = [channel for channel in channels if evidence.watched(channel.sensor.key)]
        yield _dead(evidence, probe, watched) if watched else dismissed("probe_fault", probe)
        can_stick = [channel for channel in watched if channel.sensor.flat_hours]
        yield _stuck(evidence, probe, can_stick) if can_stick else dismissed("flat_line", probe)


def _dead(evidence: Evidence, probe: str, channels: Sequence[Channel]) -> Finding:
    times = evidence.reports
    missing = [
        np.isnan(evidence.raw(channel).at(times)) & (times >= to_seconds(channel.first_report))
        for channel in channels
    ]

    def describe(first: int, last: int) -> Problem:
        failed = _affected(channels, missing, first, last)
        return Problem(
            since=int(times[first]),
            sensor=failed[0].sensor.key,
            title=f"the {_probe_name(failed)} probe is not answering",
            message=f"The rig is reporting, but with no usable {_names(failed)} reading.",
            advice="Check the probe and its wiring. If it was taken out, stop watching it in Settings.",
        )

    patience = max(DEAD_AFTER, channels[0].hold.total_seconds())
    # Each sensor's own run must last: three that time out by turns are not one dead probe.
    dead = np.zeros(len(times), dtype=bool)
    for flags in missing:
        for first, _, last in lasting(times, flags, patience):
            dead[first : last + 1] = True
    # The latest reports may be the start of another long run.
    answering = ~dead & (np.arange(len(times)) <= min(_last_index(~flags) for flags in missing))
    changes = steady_changes(times, describe, bad=dead, bad_for=patience, sound=answering, sound_for=patience)
    if not changes and any(channel.time is None for channel in channels):
        changes = [Change(int(times[0]), describe(0, len(times) - 1))]
    return Finding("probe_fault", probe, changes)


def _stuck(evidence: Evidence, probe: str, channels: Sequence[Channel]) -> Finding:
    times = evidence.reports
    stuck, moving = [], []
    for channel in channels:
        good = evidence.raw(channel).good()
        still = flat(good, channel.sensor)
        # Only a change shows life: the first readings in view may be the end of a long flat run.
        alive = np.maximum.accumulate(good.values != good.values[:1]) | ~could_be_stuck(
            good.values, channel.sensor
        )
        stuck.append(np.isin(times, good.times[still]))
        moving.append(np.isin(times, good.times[alive & ~still]))
    telling = np.any(stuck, axis=0) | np.all(moving, axis=0)
    times, stuck = times[telling], [flags[telling] for flags in stuck]

    def describe(first: int, last: int) -> Problem:
        failed = _affected(channels, stuck, first, last)
        values = [evidence.raw(channel).between(0, int(times[last]) + 1)[-1] for channel in failed]
        readings = " and ".join(each.sensor.format(value) for each, value in zip(failed, values, strict=True))
        return Problem(
            since=int(times[first]),
            sensor=failed[0].sensor.key,
            title=f"the {_probe_name(failed)} probe may be stuck",
            message=f"It has read exactly {readings} for hours, so its readings are not being used.",
            advice="Check by hand, then restart the rig and look at the probe's wiring.",
        )

    bad = np.any(stuck, axis=0)
    patience = HOUR * min(channel.sensor.flat_hours or 0 for channel in channels)
    changes = steady_changes(times, describe, bad=bad, bad_for=patience, sound=~bad)
    # An empty reservoir rests at the same cap as a misread echo.
    return Finding("flat_line", probe, changes, unless=("reservoir_low",))


def _last_index(flags: Flags) -> int:
    return int(np.flatnonzero(flags).max(initial=-1))


def _affected(channels: Sequence[Channel], flags: Sequence[Flags], first: int, last: int) -> list[Channel]:
    """Those that had the trouble for most of the run, or else the one that had it longest."""
    shares = [float(own[first : last + 1].mean()) for own in flags]
    return [
        channel for channel, share in zip(channels, shares, strict=True) if share >= min(0.5, max(shares))
    ]


def _probe_name(failed: Sequence[Channel]) -> str:
    sensor = failed[0].sensor
    return sensor.probe if sensor.probe and len(failed) > 1 else sensor.inline_name


def _names(failed: Sequence[Channel]) -> str:
    return " or ".join(channel.sensor.inline_name for channel in failed)
