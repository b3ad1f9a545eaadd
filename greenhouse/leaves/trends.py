"""Severity over days: daily medians, the Horsfall-Barratt grade and the area under the progress curve."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from statistics import quantiles

# The share of leaf, in percent, at which each of the grades 0 to 9 ends.
GRADE_ENDS = (0, 3, 6, 12, 25, 50, 75, 88, 94, 97)
TOP_GRADE = 11


@dataclass(frozen=True)
class DailySpread:
    """One day's values: their median, and the quartiles on either side of it."""

    day: date
    low: float
    median: float
    high: float
    count: int


@dataclass(frozen=True)
class Progress:
    """The area under the disease progress curve (AUDPC), in percent-days, and what it rests on."""

    area: float
    days: int
    longest_gap_days: int


def daily_spreads(values: Iterable[tuple[date, float | None]]) -> list[DailySpread]:
    """Oldest first. A day with no value is absent, not zero."""
    by_day: dict[date, list[float]] = defaultdict(list)
    for day, value in values:
        if value is not None:
            by_day[day].append(value)
    spreads = []
    for day, numbers in sorted(by_day.items()):
        low, median, high = quantiles(numbers, method="inclusive") if len(numbers) > 1 else numbers * 3
        spreads.append(DailySpread(day, low, median, high, len(numbers)))
    return spreads


def horsfall_barratt(lesion_percent: float) -> int:
    """The grade from 0 to 11 for a share of the leaf. Never give it the rig's brown percentage."""
    return TOP_GRADE if lesion_percent >= 100 else bisect_left(GRADE_ENDS, lesion_percent)


def progress(days: Sequence[DailySpread]) -> Progress | None:
    """Trapezoids between daily medians, which bridge missing days. One day alone has no area."""
    if len(days) < 2:
        return None
    steps = [((b.day - a.day).days, (a.median + b.median) / 2) for a, b in pairwise(days)]
    return Progress(
        area=sum(width * height for width, height in steps),
        days=sum(width for width, _ in steps),
        longest_gap_days=max(width for width, _ in steps) - 1,
    )


def recent_change(days: Sequence[DailySpread], span_days: int = 7) -> tuple[DailySpread, DailySpread] | None:
    """The latest day, after the earliest one at most `span_days` before it."""
    recent = [spread for spread in days if (days[-1].day - spread.day).days <= span_days]
    return (recent[0], recent[-1]) if len(recent) > 1 else None
