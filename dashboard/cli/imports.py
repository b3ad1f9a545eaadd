import sys
from contextlib import closing

import click

from dashboard.cli.errors import plain_errors, printable
from greenhouse.config.settings import load_settings
from greenhouse.files.ledger import list_imports, undo_import
from greenhouse.folder.home import home_folder
from greenhouse.store import open_store
from greenhouse.tabular import write_json_lines


@click.group()
def imports() -> None:
    """List what has been imported, or take an import back."""


@imports.command("list")
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True)
@plain_errors()
def list_command(form: str) -> None:
    """Every import that can be undone, newest first."""
    zone = load_settings(home_folder()).zone
    with closing(open_store(home_folder())) as store:
        found = list_imports(store)
    if form == "json":
        write_json_lines(
            (vars(each) | {"time": each.time.astimezone(zone).isoformat()} for each in found), sys.stdout
        )
        return
    for each in found:
        made = f"{each.time.astimezone(zone):%Y-%m-%d %H:%M}"
        click.echo(printable(f"{each.number:>3}  {made}  {each.name}: {each.summary}"))
    if not found:
        click.echo("Nothing has been imported; run `leafwatch import FILE`.", err=True)


@imports.command()
@click.argument("number", type=click.IntRange(1, 2**31 - 1), metavar="NUMBER")
@plain_errors()
def undo(number: int) -> None:
    """Remove what this import added, and nothing else."""
    with closing(open_store(home_folder())) as store:
        click.echo(undo_import(store, number))
