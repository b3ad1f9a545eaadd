"""Takes a time apart as people and firmware write it, leaving open its zone and which number is the day."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple
from unicodedata import normalize

from data_sources.values import MAX_TEXT

DateOrder = Literal["dmy", "mdy", "ymd"]
ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+|(?u:[^\W\d]+), ?)??"
_DAY = (
    r"(\d{4}[-/._ ]\d\d?[-/._ ]\d\d?|20\d{6})"
    r"|(\d\d?[-/._ ]\d\d?[-/._ ](?:\d{4}|\d\d))"
    r"|(\d\d?[-. ]*[a-z]{3,9}[-., ]*(?:\d{4}|\d\d)|[a-z]{3,9}[-., ]+\d\d?[-, ]+\d{4})"
)
_BETWEEN = r"(?:[-t_, @]|at)+|(?<=\d{8})|(?<=\d{4}-\d\d-\d\d)(?=\d\d:?\d\d)"
_TIME = re.compile(rf"{_WEEKDAY}(?:{_DAY})(?:(?:{_BETWEEN})(\d.*))?", re.ASCII)
# A clock before the date, or before the year as C writes it.
_CLOCK_INSIDE = re.compile(r"(|.* )(\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)[-, ]+(\w.*)", re.ASCII)
_OFFSET = r"(?P<sign>[-+])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?"
# A lone digit after a point is a fraction, unless seconds follow. JavaScript names the zone in brackets.
_CLOCK = re.compile(
    r"(?P<hour>\d\d|\d(?!\d))(?:(?P<mark>[-:._h ]?)(?P<minute>\d\d|(?<=[-:_h ])\d|(?<=\.)\d(?=\.))"
    r"(?:(?:(?P=mark)|(?<!-\d\d)[:._ ])(?P<second>\d\d|(?<=\D)\d)"
    r"(?:[.,]\d+|(?:[:_]|(?P=mark))\d{3})?)?)?"
    rf" ?(?:(?P<half>[ap])\.? ?m\.?)? ?(?P<zone>[a-z]{{3,5}}|z)? ?(?:{_OFFSET}(?: \(.*\))?)?",
    re.ASCII,
)
_NAMED_OFFSET = re.compile(rf"\b(?:utc|gmt)\b ?(?:{_OFFSET})?", re.ASCII)


class Written(NamedTuple):
    # The day under each order that gives a real one.
    days: dict[DateOrder, date]
    # The order of its day and month is a matter of custom.
    by_custom: bool = False
    # Since midnight. None for a bare date.
    seconds: int | None = None
    offset: int | None = None
    # Such as "cest".
    zone: str | None = None


def read_written(text: str) -> Written | None:
    text = _plain(text)
    found = _TIME.fullmatch(text)
    if found is None and (inside := _CLOCK_INSIDE.fullmatch(text)):
        found = _TIME.fullmatch(f"{inside[1]}{inside[3]} {inside[2]}")
    if found is None:
        return None
    year_first, year_last, named, after = found.groups()
    days, clock = _days(year_first, year_last, named), _clock(after) if after else (None, None, None)
    return Written(days, bool(year_last), *clock) if days and clock else None


def is_clock(text: str) -> bool:
    """A bare number is none."""
    text = _plain(text)
    found = _CLOCK.fullmatch(text)
    return bool(found and (found["mark"] or found["half"]) and _clock(text))


def offset_named_in(text: str) -> int | None:
    """In seconds, from such as "Time (UTC)" or "Date Time, GMT+07:00"."""
    found = _NAMED_OFFSET.search(_plain(text).replace("_", " "))
    return _offset(found) if found else None


def _plain(text: str) -> str:
    return " ".join(normalize("NFKC", text[:MAX_TEXT]).lower().split())


@lru_cache(maxsize=4096)
def _days(year_first: str | None, year_last: str | None, named: str | None) -> dict[DateOrder, date]:
    readings: dict[DateOrder, list[str]]
    if year_last:
        first, second, last = re.findall(r"\d+", year_last)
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


@lru_cache(maxsize=4096)
def _clock(text: str) -> tuple[int, int | None, str | None] | None:
    """Its seconds since midnight, its offset and its zone's name."""
    found = _CLOCK.fullmatch(text)
    if found is None:
        return None
    hour, minute, second = (int(part or 0) for part in found.group("hour", "minute", "second"))
    if found["half"] and hour <= 12:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    seconds = 3600 * hour + 60 * minute + second
    offset = _offset(found) if found["sign"] or found["zone"] in ("z", "utc", "gmt") else None
    return (seconds, offset, found["zone"]) if minute < 60 and second < 60 and seconds <= 86400 else None


def _offset(found: re.Match[str]) -> int:
    size = 3600 * int(found["hours"] or 0) + 60 * int(found["minutes"] or 0)
    return -size if found["sign"] == "-" else size
