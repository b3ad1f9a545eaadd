from contextlib import closing
from pathlib import Path

import click
from rich.console import Console

from dashboard.cli.errors import plain_errors, printable
from greenhouse.errors import LeafwatchError
from greenhouse.folder.home import has_store, home_folder
from greenhouse.folder.swapping import finish_restore
from greenhouse.keeping.backing_up import back_up, left_out_note, nothing_stored
from greenhouse.keeping.backup_file import Manifest, verify
from greenhouse.keeping.room import size_in_words
from greenhouse.keeping.untouched import UntouchedStore
from greenhouse.times import from_seconds, utc_now
from greenhouse.wording import count

COUNTED = {"readings": "reading", "photos": "photo", "decisions": "decision", "accounts": "account"}


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@plain_errors()
def backup(file: Path) -> None:
    """Write the history, photos, decisions, accounts and settings to one file. Recording can go on."""
    home = home_folder()
    finish_restore(home)
    if not has_store(home):
        raise nothing_stored(home)
    with closing(UntouchedStore(home)) as store, Console(stderr=True).status("Backing up."):
        manifest = back_up(store, file, utc_now())
    click.echo(printable(f"Wrote {file} ({size_in_words(file.stat().st_size)}): {_contents(manifest)}."))
    if manifest.unreadable:
        raise LeafwatchError(left_out_note(manifest))


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace the data that is there, and keep a copy of it.")
@click.option("--check", is_flag=True, help="Only verify the file's checksum, and say what it holds.")
@plain_errors()
def restore(file: Path, replace: bool, check: bool) -> None:
    """Verify a backup and put it in place, on SQLite or PostgreSQL. Stop Leafwatch first."""
    from greenhouse.keeping import aftercare, restoring

    if not file.is_file():
        raise LeafwatchError(f"There is no file {file}; name one that `leafwatch backup` wrote.")
    home = home_folder()
    with Console(stderr=True).status("Checking the backup.") as spinner:
        manifest = verify(file)
        if not check:
            spinner.update("Restoring.")
            kept = restoring.restore(home, file, manifest, utc_now(), replace=replace)
    named = f"backup of {from_seconds(manifest.made):%Y-%m-%d %H:%M} UTC"
    if check:
        click.echo(f"The {named} is whole: {_contents(manifest)}.")
        return
    click.echo(f"Restored the {named}: {_contents(manifest)}.")
    if kept:
        click.echo(printable(f"What it replaced is kept in {kept}."))
    for task in aftercare.still_to_do(home, manifest):
        click.echo(printable(task))


def _contents(manifest: Manifest) -> str:
    return ", ".join(count(manifest.rows.get(table, 0), noun) for table, noun in COUNTED.items())
