import time
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import click

from dashboard.cli.crop_choice import chosen_model
from dashboard.cli.errors import plain_errors, printable
from dashboard.cli.zones import zone_name
from greenhouse.config.settings import Firebase, Settings, load_settings
from greenhouse.folder.home import home_folder

TICK_SECONDS = 1


@click.command()
@click.option(
    "--source",
    default="0",
    envvar="LEAFWATCH_CAMERA",
    show_envvar=True,
    show_default=True,
    help="A webcam's number, a stream's address, a video file, or a folder to watch.",
)
@click.option("--url", help="The database to write to. The connected one unless given.")
@click.option("--credentials", type=Path, metavar="FILE", help="A service account key.")
@click.option("--bucket", metavar="NAME", help="The Storage bucket for the photos.")
@click.option("--no-photos", is_flag=True, help="Send the figures alone, as on Firebase's free plan.")
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Also save photos here.",
)
@click.option("--crop", help="The greenhouse's crop unless given.")
@click.option(
    "--timezone", metavar="ZONE", callback=zone_name, help="For the stamps. The rig's unless given."
)
@click.option("--every", type=click.IntRange(1, 1440), default=30, show_default=True, metavar="MINUTES")
@click.option("--once", is_flag=True, help="Take one frame, send all that waits, and stop.")
@click.option(
    "--spool-mb",
    type=click.IntRange(1, 100_000),
    default=200,
    show_default=True,
    help="How much may wait on disk while offline.",
)
@plain_errors()
def camera(
    source: str,
    url: str | None,
    credentials: Path | None,
    bucket: str | None,
    no_photos: bool,
    keep: Path | None,
    crop: str | None,
    timezone: str | None,
    every: int,
    once: bool,
    spool_mb: int,
) -> None:
    """Photograph and diagnose the plants, and write the rig's records to Firebase.

    It replaces the rig's Pi script, and catches up after any time offline.

    \b
    leafwatch camera --url https://NAME.firebaseio.com --credentials key.json
    """
    from data_sources.credentials import load_key
    from data_sources.firebase import firebase_app
    from data_sources.firebase_writer import FirebaseWriter
    from greenhouse.camera.lenses import VideoEndedError, open_lens
    from greenhouse.camera.spool import Spool
    from greenhouse.camera.station import Station
    from greenhouse.connections.opening import saved_key

    settings = load_settings(home_folder())
    connected = Firebase(url=url) if url else _connected(settings)
    key, bucket = credentials or saved_key(connected), bucket or connected.bucket
    if keep and keep.resolve().is_relative_to(Path(source).expanduser().resolve()):
        raise click.UsageError(
            "--keep must lie outside the watched folder, or its photos would be taken again."
        )
    zone = ZoneInfo(timezone) if timezone else settings.rig_zone
    head, policy = chosen_model((crop or settings.crop).strip().lower())
    with firebase_app(connected.url, load_key(key) if key else None) as app:
        station = Station(
            lens=open_lens(source),
            head=head,
            policy=policy,
            spool=Spool(home_folder(), spool_mb * 10**6),
            writer=FirebaseWriter(app, None if no_photos else bucket),
            zone=zone,
            interval=timedelta(minutes=every),
            keep_in=keep,
            on_shot=lambda words: click.echo(printable(words)),
            on_problem=lambda words: click.echo(printable(f"{datetime.now(zone):%H:%M} {words}"), err=True),
        )
        if not bucket and not no_photos:
            click.echo("No bucket is set, so only the figures are sent; name one with --bucket.", err=True)
        with suppress(KeyboardInterrupt, VideoEndedError):
            station.step()
            while not once:
                time.sleep(TICK_SECONDS)
                station.step()
    if once and station.problems:
        raise SystemExit(1)


def _connected(settings: Settings) -> Firebase:
    if settings.firebase is None:
        raise click.UsageError("No rig is connected; give --url, or run `leafwatch connect URL` first.")
    return settings.firebase
