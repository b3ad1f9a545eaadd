"""`leafwatch settings`: corrects what has no form, also where PostgreSQL holds it and there is no file."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from dashboard.cli.errors import plain_errors, printable
from greenhouse.errors import LeafwatchError
from greenhouse.folder.documents import MAPPINGS_FOLDER, SETTINGS_FILE, Document, document, list_documents
from greenhouse.folder.home import home_folder, postgres_url
from greenhouse.keeping.editing import MAX_DOCUMENT_BYTES, check_editable, save_checked
from greenhouse.store import open_store

name_argument = click.argument("name", default=SETTINGS_FILE)


@click.group()
def settings() -> None:
    """Show or correct the settings, a mapping or the notification addresses.

    NAME is settings.toml unless another from `leafwatch settings list` is given.
    """


@settings.command("list")
@plain_errors()
def list_names() -> None:
    """Name the documents that are saved."""
    for each in list_documents(_home()):
        click.echo(printable(each.name))


@settings.command()
@name_argument
@plain_errors()
def show(name: str) -> None:
    """Print a document that holds no secret."""
    place = _named(name)
    if place.secret:
        raise click.UsageError(f"{name} holds secrets and is not printed; use `leafwatch settings edit`.")
    for line in _read(place).splitlines():
        click.echo("\t".join(map(printable, line.split("\t"))))


@settings.command()
@name_argument
@plain_errors()
def edit(name: str) -> None:
    """Open a document in your editor, and save it if it is right."""
    place = _named(name)
    before = _read(place)
    with TemporaryDirectory() as folder:
        draft = Path(folder, Path(name).name)
        draft.write_text(before, encoding="utf-8")
        while True:
            click.edit(filename=str(draft))
            text = _text(draft.read_bytes())
            if text == before:
                click.echo("Nothing changed.")
                return
            try:
                save_checked(place, text, instead_of=before)
                break
            except LeafwatchError as error:
                click.echo(printable(str(error)), err=True)
                click.confirm("Edit it again?", default=True, abort=True, err=True)
                before = place.read() or ""
    click.echo(printable(f"Saved {name}."))


@settings.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@name_argument
@plain_errors()
def load(file: str, name: str) -> None:
    """Replace a document with FILE, or with standard input for -, if that is right."""
    place = _named(name)
    with click.open_file(file, "rb") as opened:
        text = _text(opened.read(MAX_DOCUMENT_BYTES + 1))
    # As after `show > FILE` has failed.
    if not text.strip():
        raise LeafwatchError(f"{file} is empty; to clear {name}, load a file that holds only a comment.")
    save_checked(place, text)
    click.echo(printable(f"Saved {name}."))


def _home() -> Path:
    if postgres_url(home_folder()):
        # Says so if the greenhouse has not been moved there yet.
        open_store(home_folder()).close()
    return home_folder()


def _named(name: str) -> Document:
    home = _home()
    try:
        return check_editable(document(home, name))
    except LeafwatchError as error:
        raise click.UsageError(printable(str(error))) from None


def _read(place: Document) -> str:
    """Only a mapping must be there already: under a mistyped name, nothing would ever read it."""
    text = place.read()
    if text is None and place.name.startswith(f"{MAPPINGS_FOLDER}/"):
        raise LeafwatchError(f"There is no {place.name}; `leafwatch settings list` names what there is.")
    return text or ""


def _text(content: bytes) -> str:
    if len(content) > MAX_DOCUMENT_BYTES:
        raise LeafwatchError(f"Not saved, as it is over {MAX_DOCUMENT_BYTES // 10**6} MB; name another file.")
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise LeafwatchError("Not saved, as it is not UTF-8 text; save it as that and try again.") from None
