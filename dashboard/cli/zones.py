"""Time zones and times, as the command line takes and shows them."""

from datetime import datetime, tzinfo

import click

from greenhouse.config.settings import check_zone
from greenhouse.times import in_words


def zone_name(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    try:
        return name if name is None else check_zone(name)
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None


def when(time: datetime, zone: tzinfo, now: datetime) -> str:
    return f"{time.astimezone(zone):%Y-%m-%d %H:%M} ({in_words(now - time)} ago)"
