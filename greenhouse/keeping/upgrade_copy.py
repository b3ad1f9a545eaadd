"""The copy that is made before a store is migrated."""

import os
from pathlib import Path

from greenhouse.errors import LeafwatchError
from greenhouse.folder.swapping import COPIES_FOLDER
from greenhouse.keeping.backing_up import back_up
from greenhouse.keeping.backup_file import is_backup
from greenhouse.keeping.room import require_room, stored_bytes
from greenhouse.store import Store
from greenhouse.times import utc_now

COPIES_VARIABLE = "LEAFWATCH_COPIES"
_PREFIX = "before-upgrade-"


def copy_before_upgrade(store: Store, revision: str) -> None:
    """Raises LeafwatchError, so that the store stays as it is, if there can be no copy."""
    own = store.home / COPIES_FOLDER
    chosen = os.environ.get(COPIES_VARIABLE)
    folder, now = Path(chosen).expanduser() if chosen else own, utc_now()
    path = folder / f"{_PREFIX}{revision}.backup"
    remedy = f"free some space, or name a folder on another disk in {COPIES_VARIABLE}"
    with store.read() as connection:
        size = stored_bytes(connection)
    try:
        if not chosen:
            own.mkdir(mode=0o700, parents=True, exist_ok=True)
        require_room(folder, size, "The store is as it was, since the copy before its upgrade", remedy)
        back_up(store, path, now)
        for earlier in own.glob(f"{_PREFIX}*.backup"):
            if not earlier.samefile(path) and is_backup(earlier):
                earlier.unlink()
    except OSError as error:
        raise LeafwatchError(
            f"The store is as it was, since it cannot be copied to {folder} before its upgrade "
            f"({error.strerror}); name another folder in {COPIES_VARIABLE}."
        ) from None
