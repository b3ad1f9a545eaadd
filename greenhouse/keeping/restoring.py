"""Makes an installation what a backup holds: all of it, or nothing."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from secrets import token_hex

import sqlalchemy as sa

from greenhouse.errors import LeafwatchError
from greenhouse.folder import swapping
from greenhouse.folder.documents import MAPPINGS_FOLDER, SETTINGS_FILE, replacing
from greenhouse.folder.home import STORE_FILE, postgres_url
from greenhouse.keeping.backing_up import back_up
from greenhouse.keeping.backup_file import Manifest, damaged, sealed_uri
from greenhouse.keeping.copying import LEFT_OUT, Copy, new_copy
from greenhouse.keeping.room import SPARE_BYTES, free_bytes, require_room
from greenhouse.keeping.untouched import UntouchedStore, texts_in_files, texts_of
from greenhouse.store import Store, open_store
from greenhouse.store.schema import documents
from greenhouse.store.statements import upsert

# A Leafwatch that has only been started may have rows in these.
BOOKKEEPING = {*LEFT_OUT, "alert_checks", "alerts", "announcements", "sources", "sqlite_sequence", "troubles"}
# A process that has just ended takes a moment to let go.
LEAVING_SECONDS = 1.0
_OTHERS = sa.text(
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
    "AND application_name = current_setting('application_name') AND pid <> pg_backend_pid()"
)


def restore(home: Path, path: Path, manifest: Manifest, now: datetime, *, replace: bool) -> Path | None:
    """`manifest` comes from `verify`. Gives where the data that was replaced is kept, if there was any."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    swapping.finish_restore(home)
    require_room(home, path.stat().st_size, "Restoring", "free some, or set LEAFWATCH_HOME to a larger disk")
    keep_as = home / swapping.COPIES_FOLDER / f"before-restore-{now:%Y-%m-%d-%H%M}-{token_hex(2)}"
    if postgres_url(home):
        return _into_postgresql(home, path, manifest, keep_as.with_suffix(".backup"), now, replace)
    return _into_sqlite(home, path, manifest, keep_as, replace)


def _into_sqlite(home: Path, path: Path, manifest: Manifest, keep_as: Path, replace: bool) -> Path | None:
    has_documents = bool(texts_in_files(home, secret=False))

    def occupied() -> bool:
        return _may_replace(home, _file_holds_data(home / STORE_FILE) or has_documents, replace)

    occupied()
    with swapping.staging(home) as new:
        with replacing(new / STORE_FILE) as draft, _checked_copy(path, manifest, draft):
            pass
        (new / MAPPINGS_FOLDER).mkdir()
        for name, text in _documents_of(manifest).items():
            with replacing(new / name) as draft:
                draft.write_text(text, encoding="utf-8")
        # Again, for whoever came in just before the staging shut them out.
        worth_keeping = occupied()
        swapping.decide(home, keep_as.name)
    if worth_keeping:
        return keep_as
    shutil.rmtree(keep_as)
    return None


def _file_holds_data(file: Path) -> bool:
    """Raises LeafwatchError while any other connection is open, even an idle one."""
    if not file.exists():
        return False
    try:
        with closing(sqlite3.connect(file, LEAVING_SECONDS, isolation_level=None)) as database:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            database.execute("BEGIN EXCLUSIVE")
            tables = {
                name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            }
            return any(
                database.execute(f'SELECT 1 FROM "{name}" LIMIT 1').fetchall()
                for name in tables - BOOKKEEPING
            )
    except sqlite3.Error as error:
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise _in_use(file) from None
        # What is left of a damaged store may still be worth having.
        return True


def _into_postgresql(
    home: Path, path: Path, manifest: Manifest, keep_as: Path, now: datetime, replace: bool
) -> Path | None:
    _require_alone(home)
    with (
        closing(open_store(home, moving_in=True)) as store,
        swapping.staging(home) as new,
        _checked_copy(path, manifest, new / STORE_FILE) as copy,
    ):
        # Again, since a dashboard on another machine may have started meanwhile.
        store.close()
        _require_alone(home)
        with store.write() as target:
            target.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            if worth_keeping := _may_replace(store.place, _holds_data(target, home, copy), replace):
                keep_as.parent.mkdir(mode=0o700, exist_ok=True)
                back_up(store, keep_as, now)
            _overwrite(store, target, copy, manifest)
    return keep_as if worth_keeping else None


def _holds_data(target: sa.Connection, home: Path, copy: Copy) -> bool:
    tables = (table for table in copy.tables if table.name not in BOOKKEEPING)
    has_rows = any(target.scalar(sa.select(sa.exists().select_from(table))) for table in tables)
    return has_rows or bool(texts_of(target, home, secret=False))


def _overwrite(store: Store, target: sa.Connection, copy: Copy, manifest: Manifest) -> None:
    try:
        copy.write_to_postgresql(target)
    except target.dialect.loaded_dbapi.Error as error:
        raise LeafwatchError(
            f"Nothing was restored, since PostgreSQL refused it ({store.backend.reason(error)}); "
            f"{store.backend.remedy}."
        ) from None
    target.execute(documents.delete().where(documents.c.name.startswith(f"{MAPPINGS_FOLDER}/")))
    for name, text in _documents_of(manifest).items():
        upsert(target, documents, name=name, text=text)


def _require_alone(home: Path) -> None:
    deadline = time.monotonic() + LEAVING_SECONDS
    with closing(UntouchedStore(home)) as store:
        while time.monotonic() < deadline:
            with store.read() as connection:
                if not connection.scalar(_OTHERS):
                    return
            time.sleep(0.1)
    raise _in_use(store.place)


@contextmanager
def _checked_copy(path: Path, manifest: Manifest, file: Path) -> Iterator[Copy]:
    """The backup's rows, under our own constraints and migrated to this release."""
    with new_copy(file, manifest.revision) as copy:
        run = copy.database.execute
        try:
            # A made-up file could give far more rows than it has room for.
            most_pages = (2 * path.stat().st_size + 10_000_000) // run("PRAGMA page_size").fetchone()[0]
            run(f"PRAGMA max_page_count = {most_pages}")
            copy.fill_from_sqlite(sealed_uri(path))
            if copy.rows() != manifest.rows or run("PRAGMA foreign_key_check").fetchone():
                raise damaged(path, "rows are missing")
            run(f"PRAGMA max_page_count = {2**30}")
            copy.migrate("head")
        except (sqlite3.Error, sa.exc.DBAPIError) as error:
            cause = getattr(error, "orig", error)
            # A good backup must never be called damaged, or someone may throw it away.
            if "IOERR" in getattr(cause, "sqlite_errorname", "") or free_bytes(file.parent) < SPARE_BYTES:
                raise LeafwatchError(
                    f"Nothing was restored, since a disk failed or is full ({cause}); "
                    "check the backup's drive and the data folder's."
                ) from None
            raise damaged(path, str(cause)[:200]) from None
        yield copy


def _documents_of(manifest: Manifest) -> dict[str, str]:
    """No settings mean the defaults. Those that a backup could not take leave the present ones in place."""
    return ({} if SETTINGS_FILE in manifest.unreadable else {SETTINGS_FILE: ""}) | manifest.documents


def _may_replace(place: object, occupied: bool, replace: bool) -> bool:
    if occupied and not replace:
        raise LeafwatchError(
            f"There is already data in {place}; add --replace, which keeps a copy of it, "
            "or restore to an empty one."
        )
    return occupied


def _in_use(place: object) -> LeafwatchError:
    return LeafwatchError(
        f"The store {place} is in use; stop every dashboard and recorder, and restore again."
    )
