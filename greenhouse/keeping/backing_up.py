"""Writes one file with all that an installation holds at one moment, and none of its secrets."""

import sqlite3
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import sqlalchemy as sa

from greenhouse.errors import LeafwatchError
from greenhouse.folder.documents import replacing
from greenhouse.folder.home import STORE_FILE
from greenhouse.keeping import backup_file
from greenhouse.keeping.backup_file import Manifest
from greenhouse.keeping.copying import new_copy
from greenhouse.keeping.redacting import without_secrets
from greenhouse.keeping.room import require_room, stored_bytes
from greenhouse.keeping.untouched import texts_of
from greenhouse.store import Store
from greenhouse.store.upgrading import known_revisions, revision_of
from greenhouse.times import HOUR, to_seconds
from greenhouse.wording import first_few


def back_up(store: Store, path: Path, now: datetime) -> Manifest:
    """At the store's own revision. `path` is replaced only if it is a backup, and only by a whole one."""
    _check_place(store, path)
    with store.read() as original:
        revision = revision_of(original)
        if revision is None:
            raise nothing_stored(store.place)
        if revision not in known_revisions():
            raise LeafwatchError(
                f"The store {store.place} was written by a newer Leafwatch; upgrade to back it up."
            )
        _delete_abandoned_drafts(path.parent)
        require_room(path.parent, stored_bytes(original), "A backup", "free some, or choose another disk")
        documents, unreadable = _documents(original, store.home)
        try:
            with replacing(path) as draft:
                with new_copy(draft, revision) as copy:
                    backup_file.mark_draft(copy.database)
                    if original.dialect.name == "sqlite":
                        copy.fill_from_sqlite(f"{(store.home / STORE_FILE).absolute().as_uri()}?mode=ro")
                    else:
                        copy.fill_from_postgresql(original)
                    manifest = Manifest(
                        revision=revision,
                        made=to_seconds(now),
                        rows=copy.rows(),
                        documents=documents,
                        unreadable=unreadable,
                    )
                    backup_file.add_manifest(copy.database, manifest)
                backup_file.seal(draft)
        except (OSError, sqlite3.Error, sa.exc.DBAPIError, original.dialect.loaded_dbapi.Error) as error:
            reason = getattr(error, "strerror", None) or store.backend.reason(getattr(error, "orig", error))
            raise LeafwatchError(
                f"The backup {path} cannot be written ({reason}); "
                "check its folder's permissions and free space, and run `leafwatch doctor`."
            ) from None
    return manifest


def nothing_stored(place: object) -> LeafwatchError:
    return LeafwatchError(f"There is nothing to back up in {place}; set LEAFWATCH_HOME to your data folder.")


def left_out_note(manifest: Manifest) -> str:
    return (
        f"The backup is without {first_few(manifest.unreadable, 3)}, which cannot be understood; "
        "`leafwatch doctor` says what to correct."
    )


def _check_place(store: Store, path: Path) -> None:
    if not path.parent.is_dir():
        raise LeafwatchError(f"There is no folder {path.parent}; make it, or plug its drive in.")
    own = path.resolve() == (store.home / STORE_FILE).resolve()
    if own or (path.exists() and not backup_file.is_backup(path)):
        raise LeafwatchError(f"{path} is not a backup, so it is not replaced; choose another file name.")


def _documents(connection: sa.Connection, home: Path) -> tuple[dict[str, str], list[str]]:
    cleared, texts = {}, texts_of(connection, home, secret=False)
    for place, text in texts.items():
        with suppress(LeafwatchError):
            if text is not None and backup_file.DOCUMENT_NAME.fullmatch(place.name):
                cleared[place.name] = without_secrets(place, text)
    return cleared, [place.name for place in texts if place.name not in cleared]


def _delete_abandoned_drafts(folder: Path) -> None:
    """A power cut leaves one behind, which may be as large as the store."""
    for path in folder.glob("tmp*.tmp"):
        with suppress(OSError):
            age = time.time() - path.stat().st_mtime
            if age > HOUR and backup_file.began_as_backup(path):
                path.unlink()
