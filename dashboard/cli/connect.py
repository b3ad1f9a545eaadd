from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from dashboard.cli.errors import plain_errors, printable
from dashboard.cli.zones import when, zone_name
from data_sources.firebase import bucket_name, database_url
from data_sources.source import SourceError
from greenhouse.config.settings import Firebase, Settings, load_settings
from greenhouse.connections.opening import source_name
from greenhouse.connections.saving import disconnect, propose, save_connection
from greenhouse.connections.survey import STOCK_CLOCK, Survey
from greenhouse.folder.home import home_folder
from greenhouse.store import open_store
from greenhouse.times import to_seconds, utc_now
from greenhouse.wording import count


@click.command()
@click.argument("url", required=False)
# A plain string, as Click would repeat a key that was pasted in place of its path.
@click.option("--credentials", metavar="FILE", help="A service account key. Leave out for a public database.")
@click.option("--bucket", metavar="NAME", help="The Storage bucket that holds the camera's photos.")
@click.option(
    "--photos",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A folder that holds the camera's photos, in place of a bucket.",
)
@click.option(
    "--timezone", metavar="ZONE", callback=zone_name, help="The greenhouse's zone, such as Europe/Berlin."
)
@click.option(
    "--rig-timezone", metavar="ZONE", callback=zone_name, help="The zone of the rig's clock, if another."
)
@click.option("--remove", is_flag=True, help="Stop recording from this database. Its history stays.")
@plain_errors()
def connect(
    url: str | None,
    credentials: str | None,
    bucket: str | None,
    photos: Path | None,
    timezone: str | None,
    rig_timezone: str | None,
    remove: bool,
) -> None:
    """Test a Firebase database, find its layout, say what is in it, and save the connection.

    Another URL adds another database. Run it again to change an option and keep the others.

    \b
    leafwatch connect https://NAME.firebaseio.com --credentials key.json --timezone Asia/Jakarta
    """
    home, now = home_folder(), utc_now()
    saved = load_settings(home)
    firebase = _firebase(saved, url, credentials, bucket, photos)
    if remove:
        with closing(open_store(home)) as store:
            disconnect(store, home, firebase.url)
        click.echo(f"No longer recording from {firebase.url}; its history stays.")
        return
    found = propose(home, saved, firebase, to_seconds(now), timezone=timezone, rig_timezone=rig_timezone)
    with closing(open_store(home)) as store:
        moved = save_connection(
            store, home, found, to_seconds(now), timezone=timezone, rig_timezone=rig_timezone
        )

    click.echo(f"Connected to {firebase.url}")
    for line in _findings(found, load_settings(home), now):
        click.echo(printable(line))
    if moved:
        click.echo(f"Moved {count(moved, 'stored record')} to the corrected time.")
    if others := [each.url for each in saved.connections if each.url != firebase.url]:
        click.echo(printable(f"Also recording from {', '.join(others)}; --remove takes one out."))
    click.echo("Saved. Run `leafwatch` to record and open the dashboard.")


def _firebase(
    settings: Settings, url: str | None, credentials: str | None, bucket: str | None, photos: Path | None
) -> Firebase:
    saved = {each.url: each for each in settings.connections}
    if url is None and len(saved) != 1:
        which = "Several databases are connected" if saved else "No rig is connected yet"
        choice = f", one of {', '.join(map(source_name, saved.values()))}" if saved else ""
        raise click.UsageError(f"{which}; give the database's URL{choice}.")
    changes: dict[str, Any] = {"credentials": Path(credentials).absolute()} if credentials else {}
    try:
        url = database_url(url or next(iter(saved)))
        if bucket:
            changes |= {"bucket": bucket_name(bucket), "photo_folder": None}
    except SourceError as error:
        raise click.UsageError(str(error)) from None
    if photos:
        changes["photo_folder"] = photos
    return saved.get(url, Firebase(url=url)).model_copy(update=changes)


def _findings(found: Survey, settings: Settings, now: datetime) -> Iterator[str]:
    """What was read, then how, then what to check."""
    for device in found.devices:
        zone = settings.for_device(device.key).zone
        heard = f"last reading {when(device.time, zone, now)}" if device.time else "no usable time"
        yield ""
        yield f"Device {device.key}: {heard}"
        for sensor, value in device.readings.items():
            shown = "fault" if value is None else settings.in_units(sensor).format(value)
            yield f"  {sensor.name:<24} {shown}"
        if device.clock_disagrees:
            yield "  Its clock keeps another time; name the zone that it keeps with --rig-timezone."
    if found.latest_frame:
        yield ""
        yield f"Camera: last frame {when(found.latest_frame, settings.zone, now)}"
        yield f"  {found.photo_problem or 'The latest frame was fetched.'}"
        if found.photo_problem and found.linked_bucket:
            yield f"  The rig's own links name the bucket {found.linked_bucket}."
    yield ""
    yield from found.findings
    yield from found.mapping.notes
    if found.mapping.layout.paths:
        yield found.mapping.advice
    yield ""
    own = {settings.device(device.key).timezone for device in found.devices} - {None}
    if own or "timezone" in settings.model_fields_set:
        yield f"Time zone: {', '.join(sorted(map(str, own))) or settings.timezone}"
    else:
        yield f"Time zone: {settings.timezone}, the stock rig's; change it with --timezone."
    if found.rig_timezone:
        yield STOCK_CLOCK
