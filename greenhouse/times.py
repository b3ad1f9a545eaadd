"""The store counts whole seconds since 1970; everything above it uses aware datetimes."""

from datetime import UTC, date, datetime, timedelta, tzinfo

MINUTE, HOUR, DAY = 60, 3600, 86400


def utc_now() -> datetime:
    return datetime.now(UTC)


def to_seconds(time: datetime) -> int:
    return int(time.timestamp())


def from_seconds(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def optional_time(seconds: int | None) -> datetime | None:
    return None if seconds is None else from_seconds(seconds)


def day_start(day: date, zone: tzinfo) -> datetime:
    return datetime(day.year, day.month, day.day, tzinfo=zone)


def in_words(duration: timedelta) -> str:
    """Such as "6 hours": rounded down, in the largest unit that gives two or more."""
    seconds = duration.total_seconds()
    for unit, length in (("days", DAY), ("hours", HOUR), ("minutes", MINUTE)):
        if seconds >= 2 * length:
            return f"{int(seconds // length)} {unit}"
    return "1 minute" if seconds >= 60 else "less than a minute"
