"""Takes one written time apart, without deciding its zone or which number is the day."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from data_sources.clocks import parse_stamp
from data_sources.tables.choices import DateOrder

ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
_MONTHS = "january february march april may june july august september october november december"
_DAY = (
    r"(?P<year_first>\d{4}[-/.]\d\d?[-/.]\d\d?|20\d{6})"
    r"|(?P<year_last>\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d))"
    r"|(?P<named>\d\d?[-. ]*[a-z]{3,9}[-., ]*(?:\d{4}|\d\d)|[a-z]{3,9}\.? \d\d?,? \d{4})"
)
_CLOCK = (
    r"(?P<hour>\d\d|\d(?![.\d]))(?:(?P<mark>[-:.h]?)(?P<minute>\d\d)(?:(?P=mark)(?P<second>\d\d)(?:[.,]\d+)?)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)?"
)
_OFFSET = r"(?P<sign>[-+])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?"
_ZONE = rf"(?P<zone>[a-z]{{3,5}}|z)? ?(?:{_OFFSET})?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+)?"
_TIME = re.compile(rf"{_WEEKDAY}(?:{_DAY})(?:(?: at |[-t_, ]+|(?<=\d{{8}})){_CLOCK} ?{_ZONE})?", re.ASCII)
_CLOCK_ALONE = re.compile(rf"{_CLOCK} ?{_ZONE}", re.ASCII)
_NAMED_OFFSET = re.compile(rf"\b(?:utc|gmt)\b ?(?:{_OFFSET})?", re.ASCII)
_EPOCH = re.compile(r"1\d{9}(\d{3})?(\.\d+)?", re.ASCII)
# A spreadsheet's count of days, for 2009 to 2064.
_SERIAL = re.compile(r"[45]\d{4}([.,]\d+)?", re.ASCII)
_SERIAL_START = datetime(1899, 12, 30, tzinfo=UTC)


class Written(NamedTuple):
    # The day under each order that gives a real one.
    days: dict[DateOrder, date]
    # Since midnight. None for a bare date.
    seconds: int | None = None
    offset: int | None = None
    # Such as "cest".
    zone: str | None = None
    # The order of its day and month is a matter of custom.
    by_custom: bool = False


def read_time(text: str) -> Written | None:
    # JavaScript follows an offset with the zone's name in brackets.
    text = re.sub(r"(?<=[-+]\d{4}) \(.*\)$", "", _plain(text))
    if _EPOCH.fullmatch(text) and (time := parse_stamp(text)):
        return _exact(time, offset=0)
    if is_serial(text):
        return _exact(_SERIAL_START + timedelta(seconds=round(86400 * float(text.replace(",", ".")))))
    found = _TIME.fullmatch(text)
    if found is None:
        return None
    days = _days(found["year_first"], found["year_last"], found["named"])
    seconds = _seconds(found) if found["hour"] else None
    if not days or (found["hour"] and seconds is None):
        return None
    offset = _offset(found) if found["sign"] or found["zone"] in ("z", "utc", "gmt") else None
    return Written(days, seconds, offset, found["zone"], bool(found["year_last"]))


def is_serial(text: str) -> bool:
    return bool(_SERIAL.fullmatch(text))


def is_clock(text: str) -> bool:
    found = _CLOCK_ALONE.fullmatch(_plain(text))
    return bool(found and (found["mark"] or found["half"]) and _seconds(found) is not None)


def offset_named_in(text: str) -> int | None:
    """In seconds, from such as "Time (UTC)" or "Date Time, GMT+07:00"."""
    found = _NAMED_OFFSET.search(_plain(text).replace("_", " "))
    return _offset(found) if found else None


def _plain(text: str) -> str:
    return " ".join(normalize("NFKC", text).lower().split())


def _exact(time: datetime, offset: int | None = None) -> Written:
    return Written(dict.fromkeys(ORDERS, time.date()), int(time.timestamp()) % 86400, offset)


@lru_cache(maxsize=4096)
def _days(year_first: str | None, year_last: str | None, named: str | None) -> dict[DateOrder, date]:
    readings: dict[DateOrder, list[str]]
    if year_last:
        first, second, last = re.split("[-/.]", year_last)
        readings = {"dmy": [last, second, first], "mdy": [last, first, second]}
        if len(first) == len(last) == 2 and "." not in year_last:
            readings["ymd"] = [first, second, last]
    elif year_first:
        readings = dict.fromkeys(ORDERS, [year_first[:4], *re.findall(r"\d\d?", year_first[4:])])  # noqa: RUF024
    else:
        day, *_, year = re.findall(r"\d+", named or "")
        word = re.sub("[^a-z]", "", named or "")
        months = [str(number) for number, name in enumerate(_MONTHS.split(), 1) if name.startswith(word)]
        readings = {order: [year, month, day] for order in ORDERS for month in months}
    days = {}
    for order, (year, month, day) in readings.items():
        with suppress(ValueError):
            days[order] = date(int(year) + (2000 if len(year) == 2 else 0), int(month), int(day))
    return days


def _seconds(clock: re.Match[str]) -> int | None:
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    seconds = 3600 * hour + 60 * minute + second
    return seconds if minute < 60 and second < 60 and seconds <= 86400 else None


def _offset(found: re.Match[str]) -> int:
    size = 3600 * int(found["hours"] or 0) + 60 * int(found["minutes"] or 0)
    return -size if found["sign"] == "-" else size
