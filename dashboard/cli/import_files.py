import gc
import io
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import click

from dashboard.cli.errors import plain_errors, printable
from dashboard.cli.zones import zone_name
from data_sources.source import SourceError
from data_sources.tables.choices import Choices, UnsettledError, column_names
from data_sources.tables.files import TABLE_SUFFIXES
from greenhouse.config.settings import Settings, load_settings, update_settings
from greenhouse.files.intake import import_file
from greenhouse.files.receipts import Receipt, describe
from greenhouse.folder.home import home_folder
from greenhouse.store import Store, open_store
from greenhouse.times import to_seconds, utc_now
from greenhouse.wording import count

OPTIONS = {"temperature_unit": "--temperature-unit", "columns": "--column"}


def _columns(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    try:
        return column_names(list(pairs))
    except SourceError as error:
        raise click.BadParameter(str(error)) from None


def _encoding(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    try:
        io.TextIOWrapper(io.BytesIO(), name or "utf-8")
    except (LookupError, ValueError):
        raise click.BadParameter(f"{name!r} is not an encoding; use one such as cp1252 or utf-16.") from None
    return name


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
@click.option("--device", metavar="NAME", help="Whose readings or photos these are.")
@click.option(
    "--dates", type=click.Choice(["dmy", "mdy", "ymd"]), help="The order in a date such as 01/02/26."
)
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, for such as 1.234.")
@click.option("--temperature-unit", type=click.Choice(["C", "F"], False), help="Where the file names none.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
@click.option(
    "--encoding", metavar="NAME", callback=_encoding, help="For text that is not UTF-8, such as cp1252."
)
@click.option(
    "--column",
    "columns",
    metavar="NAME=MEANING",
    multiple=True,
    callback=_columns,
    help="Read a column under another heading, such as field1=humidity or battery=skip.",
)
@click.option(
    "--photos",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with the photos of a Firebase export's frames.",
)
@plain_errors()
def import_files(files: tuple[Path, ...], photos: Path | None, **chosen: Any) -> None:
    """Take in CSV or Excel readings, Firebase JSON exports, or folders of a camera's photos.

    Importing a file again adds nothing. To correct how it was read, import it again with the right options.

    \b
    leafwatch import log.csv --timezone Europe/Berlin --device "North house"
    """
    # An import makes millions of tuples and no cycles, so looking for cycles as often as usual is wasted.
    gc.set_threshold(100_000)
    home, now, choices = home_folder(), to_seconds(utc_now()), Choices(**chosen)
    before = load_settings(home)
    adopted = {"timezone": choices.timezone} if choices.timezone and not before.connections else {}
    settings = before.model_copy(update=adopted)
    with closing(open_store(home)) as store:
        succeeded = [_report(name, work) for name, work in _jobs(files, store, choices, settings, now)]
        if photos:
            _add_photos(store, photos, settings, now)
    if any(succeeded) and adopted:
        update_settings(home, **adopted)
        if settings.timezone != before.timezone:
            click.echo(f"The greenhouse's zone is now {settings.timezone}.", err=True)
    if any(succeeded) and not (choices.timezone or {"timezone", "rig_timezone"} & settings.model_fields_set):
        click.echo(
            f"No zone is set, so {settings.timezone}, the stock rig's, stands in; "
            "if that is wrong, import again with --timezone.",
            err=True,
        )
    if not all(succeeded):
        raise SystemExit(1)


def _add_photos(store: Store, folder: Path, settings: Settings, now: int) -> None:
    from dashboard.cli.progress import progress
    from data_sources.folder import FolderPhotos
    from greenhouse.files.missing_photos import import_photos

    with progress("Diagnosing photos.") as show:
        tally = import_photos(store, FolderPhotos(folder), settings.crop, now, show)
    click.echo(printable(f"{folder}: {describe(tally)}"))


def _jobs(
    paths: Sequence[Path], store: Store, choices: Choices, settings: Settings, now: int
) -> Iterator[tuple[str, Callable[[], Receipt]]]:
    """One import for each file or folder, and one for all the loose photos."""

    def frames(name: str, photos: Sequence[Path]) -> Receipt:
        from dashboard.cli.progress import counting
        from greenhouse.files.photo_import import import_frames

        with counting("Diagnosing photos.") as show:
            named = [(photo.name, photo) for photo in photos]
            return import_frames(store, name, named, choices, settings, now, show)

    loose = []
    for path in paths:
        if path.is_dir():
            from inference import find_photos

            yield str(path), partial(frames, path.resolve().name, list(find_photos(path)))
        elif _is_photo(path):
            loose.append(path)
        else:
            yield str(path), partial(import_file, store, path.name, path, choices, settings, now)
    if loose:
        name = count(len(loose), "photo")
        yield name, partial(frames, name, loose)


def _is_photo(path: Path) -> bool:
    if path.suffix.lower() in (*TABLE_SUFFIXES, ".json"):
        return False
    # Slow to import, and tables do without it.
    from inference import PHOTO_SUFFIXES

    return path.suffix.lower() in PHOTO_SUFFIXES


def _report(name: str, work: Callable[[], Receipt]) -> bool:
    try:
        receipt = work()
    except SourceError as error:
        remedy = f"; {_remedy(error)}." if isinstance(error, UnsettledError) else ""
        click.echo(printable(f"{name}: {error}{remedy}"), err=True)
        return False
    click.echo(printable(f"{name}: {receipt.summary}"))
    undo = [f"To take it back: leafwatch imports undo {receipt.number}"] if receipt.number else []
    for sentence in [*receipt.remarks.notes, *receipt.remarks.skips, *undo]:
        click.echo(printable(f"  {sentence}"))
    return True


def _remedy(question: UnsettledError) -> str:
    option = OPTIONS.get(question.choice, f"--{question.choice}")
    answers = " or ".join(f"{option} {shlex.quote(answer)}" for answer in question.answers)
    return f"settle it with {answers or option}"
