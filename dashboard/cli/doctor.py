import sys

import click

from dashboard.cli.errors import plain_errors, printable
from greenhouse.folder.home import home_folder
from greenhouse.keeping.doctor import examine_installation
from greenhouse.tabular import write_json_lines
from greenhouse.times import utc_now


@click.command()
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@plain_errors()
def doctor(form: str) -> None:
    """Check the settings, store, model, connection, disk and backups. Changes nothing, prints no secret."""
    failed = False
    for each in examine_installation(home_folder(), utc_now()):
        failed |= each.result == "failed"
        if form == "json":
            write_json_lines([each._asdict()], sys.stdout)
        else:
            click.echo(printable(f"{each.result:<9}{each.check:<15}{each.message}"))
    sys.exit(int(failed))
