"""A cell's time, which may also be an epoch or a spreadsheet's count of days."""

import re
from datetime import UTC, datetime, timedelta

from data_sources.clocks import parse_stamp
from data_sources.written_times import ORDERS, Written, read_written

_EPOCH = re.compile(r"1\d{9}(\d{3})?(\.\d+)?", re.ASCII)
# For 2009 to 2064.
_SERIAL = re.compile(r"[45]\d{4}([.,]\d+)?", re.ASCII)
_SERIAL_START = datetime(1899, 12, 30, tzinfo=UTC)


def read_time(text: str) -> Written | None:
    if written := read_written(text):
        return written
    if _EPOCH.fullmatch(text) and (time := parse_stamp(text)):
        return _exact(time, offset=0)
    if is_serial(text):
        return _exact(_SERIAL_START + timedelta(seconds=round(86400 * float(text.replace(",", ".")))))
    return None


def is_serial(text: str) -> bool:
    return bool(_SERIAL.fullmatch(text))


def _exact(time: datetime, offset: int | None = None) -> Written:
    return Written(dict.fromkeys(ORDERS, time.date()), seconds=int(time.timestamp()) % 86400, offset=offset)
