"""When a repeated job is due, on a clock that may jump."""

from datetime import datetime, timedelta


def is_due(last: datetime | None, now: datetime, every: timedelta) -> bool:
    """A clock that was set back does not put the job off."""
    return last is None or not timedelta() <= now - last < every
