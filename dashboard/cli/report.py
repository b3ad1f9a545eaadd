import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path

import click

from dashboard.cli.errors import plain_errors
from greenhouse.errors import LeafwatchError
from greenhouse.folder.home import home_folder


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--until", type=click.DateTime(["%Y-%m-%d"]), help="The week's last day. Default: today.")
@plain_errors()
def report(file: Path | None, until: datetime | None) -> None:
    """Write the last seven days as one HTML file, to read, print or send.

    \b
    leafwatch report week.html --until 2026-06-07
    leafwatch report > week.html
    """
    from dashboard.report.weekly import report_name, weekly_report
    from greenhouse.config.settings import load_settings
    from greenhouse.photos.pictures import list_pictures
    from greenhouse.readings.devices import has_data
    from greenhouse.store import open_store
    from greenhouse.times import utc_now

    if file and file.is_file() and file.stat().st_size and file.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter(f"{file} exists and is no report; give a name that ends in .html.")
    if file and not file.parent.is_dir():
        raise click.BadParameter(f"there is no folder {file.parent}; make it, or choose another.")
    home, now = home_folder(), utc_now()
    settings = load_settings(home)
    today = now.astimezone(settings.zone).date()
    last_day = until.date() if until else today
    if last_day > today or last_day.year < 2000:
        raise click.BadParameter("choose a day from 2000 up to today.", param_hint="--until")
    with closing(open_store(home)) as store:
        if not (has_data(store) or list_pictures(store, "upload", limit=1)):
            raise LeafwatchError(
                "There is no data yet to report; run `leafwatch connect URL` or `leafwatch import FILE`, "
                "or upload a photo on the Diagnose page."
            )
        html = weekly_report(store, settings, now, last_day).encode()
    if file is None and sys.stdout.isatty():
        file = Path(report_name(last_day))
    if file is None or file.name == "-":
        click.echo(html, nl=False)
    else:
        file.write_bytes(html)
        click.echo(f"Wrote {file}.", err=True)
