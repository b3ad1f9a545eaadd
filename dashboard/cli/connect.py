from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from dashboard.cli.errors import plain_errors, printable
from dashboard.cli.progress import count
from dashboard.cli.zones import when, zone_name
from data_sources.firebase import bucket_name, database_url
from data_sources.source import SourceError
from greenhouse.connection import open_source
from greenhouse.corrections import follow_settings
from greenhouse.home import home_folder
from greenhouse.photo_fetching import forget_misses
from greenhouse.sample_intake import Origin
from greenhouse.settings import Firebase, Settings, load_settings, update_settings
from greenhouse.store import open_store
from greenhouse.survey import Survey, survey
from greenhouse.times import to_seconds, utc_now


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
@plain_errors()
def connect(
    url: str | None,
    credentials: str | None,
    bucket: str | None,
    photos: Path | None,
    timezone: str | None,
    rig_timezone: str | None,
) -> None:
    """Test a Firebase database, say what is in it, and save the connection.

    Run it again, with or without the URL, to change an option and keep the others.

    \b
    leafwatch connect https://NAME.firebaseio.com --credentials key.json --timezone Asia/Jakarta
    """
    home, now = home_folder(), utc_now()
    saved = load_settings(home)
    given = {"photo_folder": photos, "timezone": timezone, "rig_timezone": rig_timezone}
    changes: dict[str, Any] = {name: value for name, value in given.items() if value}
    changes["firebase"] = _firebase(saved.firebase, url, credentials, bucket)
    if bucket and not photos:
        changes["photo_folder"] = None
    settings = saved.model_copy(update=changes)

    with open_source(settings) as source:
        found = survey(source, settings.rig_zone, to_seconds(now))
    with closing(open_store(home)) as store:
        update_settings(home, **changes)
        moved = follow_settings(store, Origin.of(source.name, source.layout, settings), to_seconds(now))
        if bucket or photos:
            forget_misses(store)

    click.echo(f"Connected to {source.name}")
    for line in _findings(found, settings, now):
        click.echo(printable(line))
    if moved:
        click.echo(f"Moved {count(moved, 'stored record')} to the corrected zone.")
    click.echo("Saved. Run `leafwatch` to record and open the dashboard.")


def _firebase(
    saved: Firebase | None, url: str | None, credentials: str | None, bucket: str | None
) -> Firebase:
    try:
        if url and (saved is None or saved.url != database_url(url)):
            saved = Firebase(url=database_url(url))
        if saved is None:
            raise click.UsageError("No rig is connected yet; give the database's URL.")
        return Firebase(
            url=saved.url,
            credentials=Path(credentials).absolute() if credentials else saved.credentials,
            bucket=bucket_name(bucket) if bucket else saved.bucket,
        )
    except SourceError as error:
        raise click.UsageError(str(error)) from None


def _findings(found: Survey, settings: Settings, now: datetime) -> Iterator[str]:
    if not found.devices and not found.latest_frame:
        yield "No data yet: /SensorsData and the camera's lists, where a PLANTESA rig writes, are empty."
    for device in found.devices:
        heard = (
            f"last reading {when(device.time, settings.zone, now)}" if device.time else "its clock is not set"
        )
        yield f"Device {device.key}: {heard}"
        yield "  " + (", ".join(sorted(sensor.name for sensor in device.sensors)) or "No sensors")
        if device.clock_disagrees:
            yield f"  Its clock is ahead of {settings.rig_zone.key}; name its zone with --rig-timezone."
    if found.latest_frame:
        yield f"Camera: last frame {when(found.latest_frame, settings.zone, now)}"
    if found.photo_problem:
        yield found.photo_problem
        if found.linked_bucket:
            yield f"  The rig's own links name the bucket {found.linked_bucket}."
    elif found.latest_frame:
        yield "Photos: the latest frame was fetched."
    chosen = "timezone" in settings.model_fields_set
    yield f"Time zone: {settings.timezone}" + (
        "" if chosen else ", the stock rig's; change it with --timezone."
    )
