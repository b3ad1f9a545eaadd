"""The many ways in which firmware writes a time, brought to one that `clocks` reads."""

import re
from contextlib import suppress
from datetime import date, datetime

from data_sources.clocks import parse_stamp

_DATE = r"(\d{4}|\d\d?)[-/._ ](\d\d?)[-/._ ](\d{4}|\d\d?)"
_CLOCK = r"(\d\d?)[-:._h ](\d\d?)(?:[-:._ ](\d\d?))?(?:[.,]\d+|[-:_]\d{3})?\s*(?:([AP])\.?M\.?)?"
_ONLY_DATE = re.compile(rf"{_DATE}|(20\d\d)(\d\d)(\d\d)", re.ASCII)
_ONLY_CLOCK = re.compile(_CLOCK, re.ASCII | re.I)
_DATE_AND_CLOCK = re.compile(rf"{_DATE}(?:[-T_ ,@]|at)+{_CLOCK}(Z?)", re.ASCII | re.I)
_RUN_TOGETHER = re.compile(r"(20\d\d)-?([01]\d)-?([0-3]\d)[-T_ ]?(\d\d):?(\d\d):?(\d\d)?", re.ASCII)
_CLOCK_FIRST = re.compile(r"(\d\d?:\d\d(?::\d\d)?(?:\s*[AP]M)?)[-, ]+(\S+)", re.ASCII | re.I)
_WEEKDAY = re.compile(r"^[^\W\d]+,\s*|^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w* ")
_WITH_MONTH_NAME = [
    form.format(month=month, clock=clock)
    for form in ("{month} %d %Y {clock}", "%d {month} %Y {clock}", "{month} %d {clock} %Y")
    for month in ("%B", "%b")
    for clock in ("%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p")
]


def standard_stamp(text: str, day_first: bool | None = None, *, local: bool = False) -> str | None:
    """None for what is no date with a time of day. `local` drops the claim to be UTC."""
    text = text.strip()
    if _ONLY_DATE.fullmatch(text):
        return None
    if together := _RUN_TOGETHER.fullmatch(text):
        text = "{}-{}-{} {}:{}:{}".format(*together.groups("00"))
    # The library would take the minutes of 14-30 for an offset from UTC.
    loose = _DATE_AND_CLOCK.fullmatch(text)
    written = None if loose else parse_stamp(text)
    if written is None:
        written = _spelt_out(_WEEKDAY.sub("", text), day_first)
        if written is None:
            return None
        text = written.isoformat().replace("+00:00", "Z")
    return written.replace(tzinfo=None).isoformat() if local else text


def as_day(text: str, day_first: bool | None = None) -> date | None:
    found = _ONLY_DATE.fullmatch(text.strip())
    return _day(*filter(None, found.groups()), day_first=day_first) if found else None


def is_day(text: str) -> bool:
    """Whether it is a date, in whichever order."""
    return any(as_day(text, day_first) for day_first in (True, False))


def is_clock(text: str) -> bool:
    found = _ONLY_CLOCK.fullmatch(text.strip())
    return bool(found and int(found[1]) < 24 and int(found[2]) < 60)


def _day(first: str, second: str, third: str, *, day_first: bool | None) -> date | None:
    if len(first) == 4:
        year, month, day = int(first), int(second), int(third)
    elif day_first is None or len(third) == 1:
        return None
    else:
        year = int(third) + (2000 if len(third) == 2 else 0)
        month, day = (int(second), int(first)) if day_first else (int(first), int(second))
    with suppress(ValueError):
        return date(year, month, day)
    return None


def _spelt_out(text: str, day_first: bool | None) -> datetime | None:
    if swapped := _CLOCK_FIRST.fullmatch(text):
        text = f"{swapped[2]} {swapped[1]}"
    if found := _DATE_AND_CLOCK.fullmatch(text):
        first, second, third, hour, minute, seconds, half, utc = found.groups("")
        day = _day(first, second, third, day_first=day_first)
        hours = int(hour) % 12 + (12 if half.upper() == "P" else 0) if half else int(hour)
        return parse_stamp(f"{day}T{hours:02}:{minute:0>2}:{seconds:0>2}{utc.upper()}") if day else None
    if ":" in text and re.search(r"[A-Za-z]{3}", text):
        for form in _WITH_MONTH_NAME:
            with suppress(ValueError):
                return datetime.strptime(re.sub(r"[-,]", " ", text), form)  # noqa: DTZ007
    return None
