"""Time zones, as a list to choose from."""

from functools import cache
from zoneinfo import available_timezones


@cache
def zone_names() -> list[str]:
    return sorted(name for name in available_timezones() if "/" in name or name == "UTC")


def zone_words(name: str) -> str:
    return name.replace("_", " ")
