from contextlib import closing
from pathlib import Path

import click

from dashboard.cli.errors import plain_errors, printable
from dashboard.cli.progress import describe, progress
from dashboard.cli.zones import zone_name
from data_sources.folder import FolderPhotos
from data_sources.source import SourceError
from greenhouse.home import home_folder
from greenhouse.importing import import_export, import_photos
from greenhouse.settings import load_settings, update_settings
from greenhouse.store import open_store
from greenhouse.times import to_seconds, utc_now


@click.command("import")
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path)
)
@click.option(
    "--timezone",
    metavar="ZONE",
    callback=zone_name,
    help="The zone of the times in the files. With no rig connected, it becomes the greenhouse's.",
)
@click.option(
    "--photos",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with the camera's photos, to be diagnosed.",
)
@plain_errors()
def import_files(files: tuple[Path, ...], timezone: str | None, photos: Path | None) -> None:
    """Take in JSON exports of a rig's Firebase database.

    Importing a file again adds nothing. To correct its zone, import it again with the right one.

    \b
    leafwatch import export.json --timezone Asia/Jakarta
    """
    home, now = home_folder(), to_seconds(utc_now())
    settings = load_settings(home)
    reading_as = settings.model_copy(update={"rig_timezone": timezone}) if timezone else settings
    imported = 0
    with closing(open_store(home)) as store:
        for path in files:
            try:
                tally = import_export(store, path, reading_as, now)
            except SourceError as error:
                click.echo(printable(f"{path}: {error}"), err=True)
            else:
                imported += 1
                click.echo(printable(f"{path}: {describe(tally)}"))
        if photos:
            with progress("Diagnosing photos.") as show:
                tally = import_photos(store, FolderPhotos(photos), settings.crop, now, show)
            click.echo(printable(f"{photos}: {describe(tally)}"))
    if imported and timezone and settings.firebase is None:
        update_settings(home, timezone=timezone)
    if imported and not {"timezone", "rig_timezone"} & reading_as.model_fields_set:
        click.echo(
            f"Times were read as {settings.timezone}, the stock rig's zone; "
            "if that is wrong, import again with --timezone.",
            err=True,
        )
    if imported < len(files):
        raise SystemExit(1)
