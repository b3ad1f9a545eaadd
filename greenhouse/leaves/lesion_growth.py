"""Lesion share read against the diary: a moved camera starts afresh, and a spray has a before and after."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta, tzinfo
from statistics import linear_regression

from greenhouse.leaves.leaf_health import LeafHealth
from greenhouse.leaves.trends import DailySpread
from greenhouse.readings.diary import Care, Entry

# A smaller change of the daily median, in points, is within what light and pose do to one leaf.
NOTICEABLE_POINTS = 1.5
COMPARED_DAYS, LEAST_DAYS = 7, 3


@dataclass(frozen=True)
class TreatmentEffect:
    """Growth in points of lesion share a day. None where there are too few days to say."""

    day: date
    before: float | None
    after: float | None


def days_of(care: Care, diary: Sequence[Entry], zone: tzinfo) -> list[date]:
    return sorted({entry.time.astimezone(zone).date() for entry in diary if entry.care == care})


def same_view(days: Sequence[DailySpread], moves: Sequence[date], on: date) -> list[DailySpread]:
    """The days seen from where the camera stood `on` that day. The day of a move mixes two views."""
    since = max((move for move in moves if move <= on), default=date.min)
    until = min((move for move in moves if move > on), default=date.max)
    return [spread for spread in days if since < spread.day < until]


def since_last_move(health: LeafHealth, moves: Sequence[date]) -> LeafHealth:
    return _with_trends(health, lambda days: same_view(days, moves, date.max))


def broken_at_moves(health: LeafHealth, moves: Sequence[date]) -> LeafHealth:
    """Without the days of the moves, so that no line joins two views."""
    return _with_trends(health, lambda days: [spread for spread in days if spread.day not in moves])


def _with_trends(health: LeafHealth, keep: Callable[[list[DailySpread]], list[DailySpread]]) -> LeafHealth:
    return replace(
        health, lesion=keep(health.lesion), brown=keep(health.brown), rig_brown=keep(health.rig_brown)
    )


def treatment_effects(
    days: Sequence[DailySpread], diary: Sequence[Entry], zone: tzinfo
) -> list[TreatmentEffect]:
    """Newest first."""
    moves, week = days_of("moved_camera", diary, zone), timedelta(COMPARED_DAYS)
    effects = []
    for day in reversed(days_of("sprayed", diary, zone)):
        seen = same_view(days, moves, day)
        effects.append(TreatmentEffect(day, _growth(seen, day - week, day), _growth(seen, day, day + week)))
    return effects


def _growth(days: Sequence[DailySpread], first: date, last: date) -> float | None:
    within = [spread for spread in days if first <= spread.day <= last]
    if len(within) < LEAST_DAYS:
        return None
    return linear_regression([(s.day - first).days for s in within], [s.median for s in within]).slope
