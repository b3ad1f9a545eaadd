"""The many ways in which firmware writes a time, brought to one that `clocks` reads."""

import re
from datetime import date
from functools import lru_cache

from data_sources.clocks import parse_stamp
from data_sources.written_times import Written, read_written
from data_sources.written_times import is_clock as is_clock


def standard_stamp(text: str, day_first: bool | None = None, *, local: bool = False) -> str | None:
    """None for what is no date with a time of day. `local` drops the claim to be UTC."""
    # Ten digits are an epoch, though from 2033 on some look like a date and an hour.
    written = None if len(text) == 10 and text.isdecimal() else read_written(text)
    if written and written.seconds is None:
        return None
    # Frames are stored under what this gives, so an epoch, or ISO 8601 with an offset, stays as it is.
    if written and (
        (written.offset, written.zone) == (None, None) or (written.zone == "z" and _has_marks(text))
    ):
        day, clock = _day(written, day_first), _clock(written.seconds)
        return (
            f"{day.isoformat()}T{clock}{'Z' if written.zone and not local else ''}" if day and clock else None
        )
    exact = parse_stamp(text)
    if exact is None:
        return None
    return exact.replace(tzinfo=None).isoformat() if local else text.strip()


def unprefixed(key: str) -> str:
    """The time in a key such as `log_1750404600`."""
    return re.sub(r"^[A-Za-z_]{1,12}(?=\d{4})", "", key)


def as_day(text: str, day_first: bool | None = None) -> date | None:
    written = read_written(text)
    return _day(written, day_first) if written and written.seconds is None else None


def is_day(text: str) -> bool:
    """Whether it is a date, in whichever order."""
    return any(as_day(text, day_first) for day_first in (True, False))


def _has_marks(text: str) -> bool:
    return not text.strip()[:8].isdecimal()


def _day(written: Written, day_first: bool | None) -> date | None:
    if written.by_custom and day_first is None:
        return None
    return written.days.get("dmy" if day_first else "mdy")


@lru_cache(maxsize=4096)
def _clock(seconds: int) -> str | None:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}" if seconds < 86400 else None
