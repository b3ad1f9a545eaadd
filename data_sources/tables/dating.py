"""Gives each row its true time. The whole column decides day against month, and the repeated hour."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from datetime import date, datetime, timedelta, tzinfo
from itertools import compress, count, pairwise
from operator import gt, lt, not_

from data_sources.clocks import EARLIEST, MAX_AHEAD, true_time
from data_sources.tables.cell_times import read_time
from data_sources.tables.choices import UnsettledError
from data_sources.tables.remarks import Remarks, quoted
from data_sources.written_times import ORDERS, DateOrder, Written

ORDER_NAMES: dict[DateOrder, str] = {
    "dmy": "day, month, year",
    "mdy": "month, day, year",
    "ymd": "year, month, day",
}
# Rows that never pause for this long run through each midnight, and so show which day follows which.
UNBROKEN_SECONDS = 12 * 3600
_YEAR_ZERO = date(1970, 1, 1)


def date_rows(
    texts: Sequence[str],
    streams: Sequence[Hashable],
    *,
    zone: tzinfo,
    order: DateOrder | None,
    now: int,
    remarks: Remarks,
    skip: Callable[[int, str], None],
) -> list[int | None]:
    """Rows with the same entry in `streams` share a clock. `skip` is told why a row gets None."""
    written = {text: parsed for text in dict.fromkeys(texts) if (parsed := read_time(text))}
    order = order or _settle_order(written, now)
    if any(each.by_custom for each in written.values()):
        remarks.note(f"Dates were read as {ORDER_NAMES[order]}.")
    if any(each.offset is None for each in written.values()):
        remarks.note(f"Times were read as {zone}.")
    firsts: dict[str, int] = {}
    seconds: dict[str, int] = {}
    reasons: dict[str, str] = {}
    for text, each in written.items():
        if order not in each.days:
            continue
        first, second = _passes(text, each, order, zone)
        if first > second:
            reasons[text] = f"in the hour that {zone} leaves out in spring"
        elif first < EARLIEST:
            reasons[text] = "dated before 2010"
        elif first > now + MAX_AHEAD:
            reasons[text] = "dated in the future"
        else:
            firsts[text] = first
            if first < second:
                seconds[text] = second
    times = list(map(firsts.get, texts))
    for row in compress(count(), map(not_, times)):
        skip(row, reasons.get(texts[row], "with no readable time"))
    doubtful = defaultdict(list)
    for row in compress(count(), map(seconds.__contains__, texts)):
        doubtful[streams[row], written[texts[row]].days[order]].append(row)
    known = list(filter(None, times)) if doubtful else []
    newest_first = sum(map(gt, known, known[1:])) > sum(map(lt, known, known[1:]))
    for rows in doubtful.values():
        rows = rows[::-1] if newest_first else rows
        repeats = _second_pass([firsts[texts[row]] for row in rows])
        for place in repeats:
            times[rows[place]] = seconds[texts[rows[place]]]
        if not repeats:
            remarks.note("The hour that repeats in autumn is there only once, and was taken as the first.")
    return times


def _settle_order(written: dict[str, Written], now: int) -> DateOrder:
    open_ones = {text: each for text, each in written.items() if each.by_custom}
    if not open_ones:
        return "dmy"
    # A day's allowance covers every zone.
    possible = range(EARLIEST, now + 86400)
    walls = {order: [_wall(each, order) for each in open_ones.values()] for order in ORDERS}
    fitting = {order: {wall for wall in walls[order] if wall and wall in possible} for order in ORDERS}
    best = max(ORDERS, key=lambda order: len(fitting[order]))
    rivals = [order for order in ORDERS if len(fitting[order]) == len(fitting[best])]
    for (text, each), wall in zip(open_ones.items(), walls[best], strict=True):
        if wall is None and each.days.keys() - {"ymd"}:
            cause = f"The date {quoted(text)} has its day and month the other way round from others"
            raise UnsettledError(cause, "dates", "dmy", "mdy")
    plain = [each.days[best] for each in written.values() if not each.by_custom]
    if any(day.day != day.month for day in plain) and all(day.day <= 12 for day in plain):
        cause = "Only some dates have the year first, as when a spreadsheet has swapped their day and month"
        raise UnsettledError(cause, "dates", "dmy", "mdy")
    if not fitting[best] or all(walls[order] == walls[best] for order in rivals):
        return best
    # No country writes the month first with dots.
    if "dmy" in rivals and all("." in text[:3] for text in open_ones):
        return "dmy"
    unbroken = [order for order in rivals if _runs_through_midnight(fitting[order])]
    if len(unbroken) == 1:
        return unbroken[0]
    text, each = next(
        (text, each)
        for text, each in open_ones.items()
        if len({each.days.get(order) for order in rivals}) > 1
    )
    days = dict.fromkeys(f"{day.day} {day:%B %Y}" for order in rivals if (day := each.days.get(order)))
    raise UnsettledError(f"The date {quoted(text)} could be {' or '.join(days)}", "dates", *rivals)


def _wall(written: Written, order: DateOrder) -> int | None:
    """Seconds since 1970 on the writer's own clock."""
    day = written.days.get(order)
    return None if day is None else 86400 * (day - _YEAR_ZERO).days + (written.seconds or 0)


def _runs_through_midnight(walls: set[int]) -> bool:
    return all(later - earlier < UNBROKEN_SECONDS for earlier, later in pairwise(sorted(walls)))


def _passes(text: str, written: Written, order: DateOrder, zone: tzinfo) -> tuple[int, int]:
    """The true time twice, or the two that it can be when the clocks change."""
    day, seconds = written.days[order], written.seconds or 0
    if written.offset is not None or not 1971 < day.year < 3000:
        # Far years are beyond the platform's calendar, and sure to be skipped.
        return ((_wall(written, order) or 0) - (written.offset or 0),) * 2
    if seconds == 86400:
        day, seconds = day + timedelta(days=1), 0
    parts = day.year, day.month, day.day, seconds // 3600, seconds // 60 % 60, seconds % 60
    both = [datetime(*parts), datetime(*parts, fold=1)]  # noqa: DTZ001
    if written.zone:
        both = [each for each in both if (zone.tzname(each) or "").lower() == written.zone]
        if not both:
            raise UnsettledError(f"The time {quoted(text)} is not in {zone}", "timezone")
    return true_time(both[0], zone), true_time(both[-1], zone)


def _second_pass(walls: list[int]) -> list[int]:
    """Which of one clock's times in the repeated hour came after it was set back."""
    steps_back = [place for place in range(1, len(walls)) if walls[place] < walls[place - 1]]
    if len(steps_back) == 1:
        return list(range(steps_back[0], len(walls)))
    # Hourly rows, or rows sorted by their local time.
    firsts = {wall: place for place, wall in reversed(list(enumerate(walls)))}
    return [place for place, wall in enumerate(walls) if firsts[wall] != place]
