"""What must be set again after a restore, since a backup holds no secrets."""

from collections.abc import Iterator
from pathlib import Path

from greenhouse.config.settings import load_settings
from greenhouse.connections.opening import saved_key
from greenhouse.errors import LeafwatchError
from greenhouse.folder.documents import RECIPIENTS_FILE, document
from greenhouse.keeping.backing_up import left_out_note
from greenhouse.keeping.backup_file import Manifest
from greenhouse.keeping.daily import folder_of


def still_to_do(home: Path, manifest: Manifest) -> Iterator[str]:
    if manifest.unreadable:
        yield left_out_note(manifest)
    try:
        yield from _missing(home)
    except LeafwatchError as error:
        yield str(error)
    if manifest.rows.get("accounts"):
        yield "Everyone must sign in again, with the password that they had."
    else:
        yield "There are no accounts, so only this machine is served; add one with `leafwatch user add`."


def _missing(home: Path) -> Iterator[str]:
    settings = load_settings(home)
    for each in settings.connections:
        key = saved_key(each)
        if isinstance(key, Path) and not key.is_file():
            yield f"Give the database's key again: `leafwatch connect {each.url} --credentials FILE`."
        if each.photo_folder and not each.photo_folder.expanduser().is_dir():
            yield f"Name the photos' folder again: `leafwatch connect {each.url} --photos FOLDER`."
    if document(home, RECIPIENTS_FILE).read() is None:
        yield "Add any notification and heartbeat addresses again, under Notifications in Settings."
    if (chosen := settings.storage.backup_folder) and not folder_of(home, chosen).is_dir():
        yield "Choose the folder for daily backups again, under Storage in Settings."
