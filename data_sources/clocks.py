"""Turns a rig's timestamps into true times. Its clocks name no zone and may be wrong."""

import re
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple

from data_sources.records import Stamp

# Anything earlier is an uptime, or a clock that was never set.
EARLIEST = int(datetime(2010, 1, 1, tzinfo=UTC).timestamp())
MAX_AHEAD = 5 * 60
MAX_DELAY = 25 * 60
ZONE_STEP = 15 * 60
WIDEST_ZONE_DIFFERENCE = 26 * 3600

_FIRST_DAY = date(1970, 1, 1).toordinal()
_RIG_FORMAT = re.compile(r"(\d{4}-\d\d-\d\d)_(\d\d)-(\d\d)")
_EPOCH = re.compile(r"\d{1,14}(\.\d+)?", re.ASCII)


class Moment(NamedTuple):
    time: int
    # The stamp belongs to the second run of the hour that repeats in autumn.
    second_pass: bool = False
    # The stamp was overruled by the time of arrival.
    corrected: bool = False


@lru_cache(maxsize=4096)
def parse_stamp(text: str) -> datetime | None:
    """Reads the rig's format, ISO 8601, and epoch seconds or milliseconds."""
    text = text.strip()
    try:
        if rig := _RIG_FORMAT.fullmatch(text):
            return datetime.fromisoformat("{}T{}:{}".format(*rig.groups()))
        if _EPOCH.fullmatch(text):
            number = float(text)
            return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
        return datetime.fromisoformat(text)
    except (ValueError, OverflowError, OSError):
        return None


def wall_seconds(written: datetime) -> int:
    """Since 1970 on the writer's own clock, whatever zone it claims."""
    days = written.toordinal() - _FIRST_DAY
    return 86400 * days + 3600 * written.hour + 60 * written.minute + written.second


def resolve(stamp: Stamp, zone: tzinfo, now: int) -> Moment | None:
    """The true time of a record, or None if nothing dates it."""
    arrived = stamp.arrived if stamp.arrived and EARLIEST <= stamp.arrived <= now + MAX_AHEAD else None
    if stamp.text is None:
        time = arrived or stamp.seen
        return Moment(time) if time else None

    written = parse_stamp(stamp.text)
    if written is None or written.year < 2010:
        return Moment(arrived, corrected=True) if arrived else None

    witness = arrived or stamp.seen
    claimed = _in_zone(written, zone, witness)
    delay = (witness or now) - claimed.time
    if delay >= -MAX_AHEAD and (arrived is None or delay < MAX_DELAY):
        return claimed
    if witness and written.tzinfo is None and abs(delay) <= WIDEST_ZONE_DIFFERENCE:
        # The clock keeps time in another zone, so its minutes are still better than the arrival's.
        return Moment(claimed.time + (delay + MAX_AHEAD) // ZONE_STEP * ZONE_STEP, corrected=True)
    return Moment(arrived, corrected=True) if arrived else None


def _in_zone(written: datetime, zone: tzinfo, witness: int | None) -> Moment:
    if written.tzinfo:
        return Moment(int(written.timestamp()))
    first = true_time(written, zone)
    # Clocks go back by half an hour at least, so a record that came sooner is from the first pass.
    if witness and witness - first >= MAX_DELAY:
        second = true_time(written.replace(fold=1), zone)
        if first < second <= witness + MAX_AHEAD:
            return Moment(second, second_pass=True)
    return Moment(first)


def true_time(local: datetime, zone: tzinfo) -> int:
    return wall_seconds(local) - int((zone.utcoffset(local) or timedelta()).total_seconds())
