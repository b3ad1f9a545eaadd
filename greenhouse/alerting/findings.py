"""What a rule reports: the moments at which one trouble came and went."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from greenhouse.alerting.records import Kind, Severity
from greenhouse.readings.traces import Flags, Times, runs


@dataclass(frozen=True, kw_only=True)
class Problem:
    since: int
    title: str
    message: str
    advice: str
    severity: Severity = "warning"
    sensor: str | None = None
    # How far beyond a limit. An alert keeps the message of its worst moment.
    excess: float = 0


class Change(NamedTuple):
    time: int
    # None once the evidence shows that all is well.
    problem: Problem | None


@dataclass(frozen=True)
class Finding:
    """With no changes the evidence says nothing, and an open alert stays open."""

    kind: Kind
    subject: str
    changes: list[Change]
    # It is not raised while an alert of one of these kinds, on the same sensor, accounts for it.
    unless: tuple[Kind, ...] = ()


def dismissed(kind: Kind, subject: str) -> Finding:
    """For a trouble that no longer has grounds."""
    return Finding(kind, subject, [Change(0, None)])


def lasting(times: Times, flags: Flags, seconds: float) -> Iterator[tuple[int, int, int]]:
    """Of each run that lasts this long, three indices: its first, the one at which it had, and its last."""
    for first, last in runs(flags):
        if times[last] - times[first] >= seconds:
            yield first, int(np.searchsorted(times, times[first] + seconds)), last


def steady_changes(
    times: Times,
    describe: Callable[[int, int], Problem],
    *,
    bad: Flags,
    bad_for: float,
    sound: Flags,
    sound_for: float = 0,
) -> list[Change]:
    """A trouble must last to be raised and to clear. What is neither bad nor sound changes nothing.

    `describe` takes the first and the last index of a bad run.
    """
    raised = [
        Change(int(times[sure]), describe(first, last)) for first, sure, last in lasting(times, bad, bad_for)
    ]
    cleared = [Change(int(times[sure]), None) for _, sure, _ in lasting(times, sound, sound_for)]
    return in_order(raised + cleared)


def in_order(changes: list[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: change.time)


def times_raised(changes: list[Change]) -> int:
    troubled = np.array([change.problem is not None for change in changes], dtype=bool)
    return len(runs(troubled))
