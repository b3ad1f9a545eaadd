import io
import sys
from contextlib import closing
from datetime import datetime, tzinfo
from pathlib import Path

import click

from dashboard.cli.errors import plain_errors, printable
from greenhouse.config.settings import load_settings
from greenhouse.files.export import TABLES, export_table
from greenhouse.folder.home import home_folder
from greenhouse.store import open_store
from greenhouse.tabular import write_csv, write_json_lines, write_spreadsheet
from greenhouse.wording import count


@click.command()
@click.argument("what", type=click.Choice([*TABLES, "decided"]))
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--crop", help="Whose decided photos to write. The greenhouse's crop unless given.")
@click.option("--format", "form", type=click.Choice(["csv", "json"]), default="csv", show_default=True)
@click.option("--excel", is_flag=True, help="CSV that Excel opens with its accents and dates right.")
@click.option(
    "--decimal",
    type=click.Choice(["point", "comma"]),
    default="point",
    help="With comma: 23,5 between semicolons, for an Excel that writes numbers so.",
)
@click.option(
    "--from",
    "start",
    type=datetime.fromisoformat,
    metavar="TIME",
    help="Such as 2026-06-01 or 2026-06-01T08:00.",
)
@click.option(
    "--until", "end", type=datetime.fromisoformat, metavar="TIME", help="Up to, but not including, this time."
)
@plain_errors()
def export(
    what: str,
    folder: Path | None,
    crop: str | None,
    form: str,
    excel: bool,
    decimal: str,
    start: datetime | None,
    end: datetime | None,
) -> None:
    """Write what is stored to standard output, with times in the greenhouse's zone.

    Decided photos go to FOLDER instead, in one subfolder for each class, with a CSV.

    \b
    leafwatch export readings --from 2026-06-01 --until 2026-07-01 > june.csv
    leafwatch export frames --decimal comma > frames.csv
    leafwatch export decided my-photos
    """
    if what == "decided":
        if folder is None or start or end:
            raise click.UsageError(
                "Decided photos need a folder and no range: leafwatch export decided FOLDER."
            )
        _export_decided(folder, crop)
        return
    if folder or crop:
        raise click.UsageError(f"Only decided photos take a folder or a crop; {what} go to standard output.")
    for_excel = excel or decimal == "comma"
    if for_excel and form == "json":
        raise click.UsageError("--excel and --decimal are for CSV; leave them out with --format json.")
    home = home_folder()
    zone = load_settings(home).zone
    start, end = _local(start, zone), _local(end, zone)
    if start and end and start >= end:
        raise click.UsageError("--from must be earlier than --until.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="", write_through=False)
    with closing(open_store(home)) as store:
        columns, rows = export_table(store, what, zone, start, end)
        if for_excel:
            write_spreadsheet(rows, columns, sys.stdout, decimal_comma=decimal == "comma")
        elif form == "csv":
            write_csv(rows, columns, sys.stdout)
        else:
            write_json_lines(rows, sys.stdout)


def _export_decided(folder: Path, crop: str | None) -> None:
    from greenhouse.review.photo_export import INDEX_FILE, export_decided

    home = home_folder()
    settings = load_settings(home)
    with closing(open_store(home)) as store:
        written = export_decided(store, (crop or settings.crop).strip().lower(), folder, settings.zone)
    click.echo(printable(f"Wrote {count(written, 'photo')} and {INDEX_FILE} to {folder}."), err=True)


def _local(time: datetime | None, zone: tzinfo) -> datetime | None:
    return time.replace(tzinfo=zone) if time and time.tzinfo is None else time
