"""A disease that the camera keeps seeing or that a person has confirmed, and lesions that spread."""

from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta

import numpy as np

from greenhouse.alerting.findings import Change, Finding, Problem, dismissed, steady_changes
from greenhouse.alerting.rules.camera import times_of
from greenhouse.config.settings import Settings
from greenhouse.leaves.leaf_health import dated
from greenhouse.leaves.lesion_growth import NOTICEABLE_POINTS, days_of, same_view
from greenhouse.leaves.trends import daily_spreads
from greenhouse.photos.pictures import FrameFigures, Picture
from greenhouse.readings.diary import Entry
from greenhouse.times import DAY, day_start, to_seconds
from inference import HEALTHY, card_for, label_name

SIGHTINGS, OF_FRAMES = 4, 6
# For how long the camera must be sure of something else.
GONE_AFTER = DAY
# A confirmation stands this long after the decision, or after the last frame that it covers.
CONFIRMED_FOR = timedelta(days=7)
LEAST_FRAMES_A_DAY = 3
RISING_DAYS, OVER = 2, timedelta(days=7)


def suspected(frames: Sequence[FrameFigures], crop: str, confirmed: Collection[str]) -> Iterator[Finding]:
    """No more than suspected, since a fixed camera repeats its mistakes."""
    readable = [frame for frame in frames if frame.measurable]
    guessed = {frame.label for frame in readable if frame.label and frame.outcome == "confident"}
    for label in sorted(guessed - {HEALTHY}):
        yield (
            dismissed("disease_suspected", label) if label in confirmed else _sightings(readable, crop, label)
        )


def _sightings(frames: Sequence[FrameFigures], crop: str, label: str) -> Finding:
    times = times_of(frames)
    sure = np.array([frame.outcome == "confident" and not frame.decided_kind for frame in frames])
    seen = sure & np.array([frame.label == label for frame in frames])
    overruled = np.array([frame.decided_label not in (None, label) for frame in frames])
    often = np.convolve(seen, np.ones(OF_FRAMES))[: len(seen)] >= SIGHTINGS
    # Frames that the model was unsure of show neither the disease nor its end.
    telling = np.flatnonzero(sure | overruled)
    name = label_name(label).lower()

    def describe(first: int, _last: int) -> Problem:
        start = max(0, telling[first] - OF_FRAMES + 1)
        return Problem(
            since=int(times[start + np.argmax(seen[start:])]),
            title=f"the camera suspects {name}",
            message=f"Several frames show {name}. Nobody has confirmed it, and a camera can be wrong.",
            advice=f"Look at the plant yourself. {_first_step(crop, label)}",
        )

    changes = steady_changes(
        times[telling],
        describe,
        bad=(often & seen)[telling],
        bad_for=0,
        sound=~seen[telling],
        sound_for=GONE_AFTER,
    )
    decided_against = overruled.any() and not seen[np.flatnonzero(overruled)[-1] :].any()
    return (
        dismissed("disease_suspected", label)
        if decided_against
        else Finding("disease_suspected", label, changes)
    )


def confirmed(decided: Sequence[Picture], now: int) -> Iterator[Finding]:
    """`decided` is newest first."""
    latest: dict[str, Change] = {}
    for picture in decided:
        decision, diagnosis = picture.decision, picture.diagnosis
        if decision is None or diagnosis is None or picture.drawn:
            continue
        if to_seconds(max(decision.time, picture.time) + CONFIRMED_FOR) < now:
            continue
        for label in filter(None, (decision.finding.label, decision.finding.second_label)):
            card, name = card_for(diagnosis.crop, label), label_name(label).lower()
            problem = Problem(
                since=to_seconds(picture.time),
                severity="critical" if card and card.urgent else "warning",
                title=f"{name} is confirmed",
                message=f"{decision.who} confirmed {name}{f' on {picture.plant}' if picture.plant else ''}.",
                advice=decision.finding.advice or _first_step(diagnosis.crop, label),
            )
            latest.setdefault(label, Change(to_seconds(decision.time), problem))
    yield from (
        Finding("disease_confirmed", label, [latest[label]]) for label in sorted(latest.keys() - {HEALTHY})
    )


def _first_step(crop: str, label: str) -> str:
    card = card_for(crop, label)
    return f"{card.urgency}. {card.first_steps[0]}" if card else "Ask your adviser what to do."


def lesions_rising(frames: Sequence[FrameFigures], diary: Sequence[Entry], settings: Settings) -> Finding:
    zone = settings.zone
    readable = dated((f for f in frames if f.measurable and f.decided_kind != "unusable"), zone)
    spreads = daily_spreads((day, frame.lesion_percent) for day, frame in readable)
    days = [spread for spread in spreads if spread.count >= LEAST_FRAMES_A_DAY]
    last_frame = {day: to_seconds(frame.time) for day, frame in readable}
    moves = days_of("moved_camera", diary, zone)
    changes = []
    for today in days:
        week = [
            each for each in same_view(days, moves, today.day) if today.day - OVER <= each.day <= today.day
        ]
        if len(week) <= RISING_DAYS:
            continue
        lowest = min(week[:-RISING_DAYS], key=lambda spread: spread.median)
        rises = [spread.median - lowest.median for spread in week[-RISING_DAYS:]]
        if min(rises) >= NOTICEABLE_POINTS:
            problem = Problem(
                since=last_frame[lowest.day],
                title="lesions are spreading",
                message=(
                    f"Lesions went from {lowest.median:.1f}% of the leaf to {today.median:.1f}% "
                    f"in {(today.day - lowest.day).days} days."
                ),
                advice="Take off the worst leaves. If the camera was moved, note that in the diary.",
            )
            changes.append(Change(last_frame[today.day], problem))
        elif max(rises) < NOTICEABLE_POINTS / 2:
            changes.append(Change(last_frame[today.day], None))
    # What was seen from the camera's old place says nothing about the new view.
    if moves and not any(change.time >= to_seconds(day_start(moves[-1], zone)) for change in changes):
        return dismissed("lesions_rising", "")
    return Finding("lesions_rising", "", changes)
