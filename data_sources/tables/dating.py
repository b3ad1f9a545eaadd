"""Gives each row its true time. The whole column decides day against month, and the repeated hour."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from itertools import pairwise

from data_sources.clocks import EARLIEST, MAX_AHEAD
from data_sources.tables.choices import DateOrder, UnsettledError
from data_sources.tables.remarks import Remarks, quoted
from data_sources.tables.written_times import ORDERS, Written, read_time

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
    passes = {text: _passes(text, each, order, zone) for text, each in written.items() if order in each.days}
    times: list[int | None] = []
    doubtful = defaultdict(list)
    for row, text in enumerate(texts):
        first, second = passes.get(text, (None, None))
        if first is None or second is None:
            why = "with no readable time"
        elif first > second:
            why = f"in the hour that {zone} leaves out in spring"
        elif first < EARLIEST:
            why = "dated before 2010"
        elif first > now + MAX_AHEAD:
            why = "dated in the future"
        else:
            times.append(first)
            if first < second:
                doubtful[streams[row], written[text].days[order]].append(row)
            continue
        skip(row, why)
        times.append(None)
    known = [each for each in times if each]
    newest_first = sum((later < earlier) - (later > earlier) for earlier, later in pairwise(known)) > 0
    for rows in doubtful.values():
        rows = rows[::-1] if newest_first else rows
        repeats = _second_pass([passes[texts[row]][0] for row in rows])
        for place in repeats:
            times[rows[place]] = passes[texts[rows[place]]][1]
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
    day = written.days[order]
    if not 1971 < day.year < 3000:
        # Too far out for the platform's calendar, and sure to be skipped.
        return (_wall(written, order) or 0,) * 2
    own = zone if written.offset is None else timezone(timedelta(seconds=written.offset))
    local = datetime.combine(day, time(), own) + timedelta(seconds=written.seconds or 0)
    both = [local, local.replace(fold=1)]
    if written.zone and written.offset is None:
        both = [each for each in both if (each.tzname() or "").lower() == written.zone]
        if not both:
            raise UnsettledError(f"The time {quoted(text)} is not in {zone}", "timezone")
    return int(both[0].timestamp()), int(both[-1].timestamp())


def _second_pass(walls: list[int]) -> list[int]:
    """Which of one clock's times in the repeated hour came after it was set back."""
    steps_back = [place for place in range(1, len(walls)) if walls[place] < walls[place - 1]]
    if len(steps_back) == 1:
        return list(range(steps_back[0], len(walls)))
    # Hourly rows, or rows sorted by their local time.
    firsts = {wall: place for place, wall in reversed(list(enumerate(walls)))}
    return [place for place, wall in enumerate(walls) if firsts[wall] != place]
