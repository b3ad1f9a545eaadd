"""A camera that has stopped, and a rig that analyses one old photo again and again."""

from collections.abc import Sequence

import numpy as np

from greenhouse.alerting.findings import Change, Finding, Problem
from greenhouse.alerting.records import Alert
from greenhouse.config.settings import Settings
from greenhouse.photos.pictures import FrameFigures
from greenhouse.readings.daylight import is_day
from greenhouse.readings.traces import Times, runs
from greenhouse.times import HOUR, from_seconds, in_words, to_seconds

SILENT_AFTER = 2 * HOUR
MISSED_FRAMES = 3
# This many equal brown percentages in a row are one photo.
REPEATS = 4


def times_of(frames: Sequence[FrameFigures]) -> Times:
    return np.array([to_seconds(frame.time) for frame in frames], dtype=np.int64)


def silent_camera(frames: Sequence[FrameFigures], outages: Sequence[Alert], now: int) -> Finding:
    """A camera that stopped with the whole rig is part of that outage, and is given time to come back."""
    times = times_of(frames)
    usual = float(np.median(np.diff(times))) if len(times) > 1 else 0
    patience = int(max(SILENT_AFTER, MISSED_FRAMES * usual))
    following = np.append(times[1:], now)
    changes = [Change(int(times[0]), None)]
    for index in np.flatnonzero(following - times > patience).tolist():
        last, until = int(times[index]), int(following[index])
        shared = [outage for outage in outages if abs(to_seconds(outage.since) - last) <= patience]
        due = patience + max([last, *(to_seconds(each.cleared) if each.cleared else now for each in shared)])
        if due < until:
            problem = Problem(
                since=last,
                title="the camera has stopped",
                message=f"No photo for {in_words(from_seconds(until) - from_seconds(last))}.",
                advice="Check the camera's power, and restart its script.",
            )
            changes.append(Change(due, problem))
        if index + 1 < len(times):
            changes.append(Change(until, None))
    return Finding("silent_camera", "", changes)


def repeated_result(frames: Sequence[FrameFigures], settings: Settings) -> Finding:
    # In the dark the rig finds no green, and pushes its last value again.
    lit = [
        frame
        for frame, day in zip(frames, is_day(times_of(frames), settings), strict=True)
        if frame.rig_brown_percent is not None and (day if frame.measurable is None else frame.measurable)
    ]
    times, percents = times_of(lit).tolist(), np.array([frame.rig_brown_percent for frame in lit])
    # A clean plant really does give zero every time.
    same = (np.diff(percents) == 0) & (percents[1:] != 0)
    changes = {first + 1: Change(times[first + 1], None) for first, _ in runs(~same)}
    for first, last in runs(same):
        if last - first + 2 >= REPEATS:
            problem = Problem(
                since=times[first],
                title="the rig repeats one photo's result",
                message="Its brown percentage never changes, so it is probably analysing one old photo.",
                advice="Go by Leafwatch's own figures, and point the rig's script at its newest frame.",
            )
            changes[first + REPEATS - 1] = Change(times[first + REPEATS - 1], problem)
    return Finding("repeated_result", "", [changes[index] for index in sorted(changes)])
