"""Puts a restored store and its settings in place. Whoever comes next finishes it if that is cut short."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from greenhouse.folder.home import STORE_FILE
from greenhouse.folder.locks import lock_file

COPIES_FOLDER = "copies"
# Once the folder has its second name the restore has happened, whatever is still to be moved.
_UNFINISHED, _DECIDED = ".restoring", ".restored"
_NEW = "new"


@contextmanager
def staging(home: Path) -> Iterator[Path]:
    """A folder for the new files. Meanwhile whoever opens the store or a document waits."""
    with lock_file(home, "restore").acquire(timeout=-1):
        _settle(home)
        (home / _UNFINISHED).mkdir(mode=0o700)
        (home / _UNFINISHED / _NEW).mkdir()
        try:
            yield home / _UNFINISHED / _NEW
        finally:
            _settle(home)


def decide(home: Path, keep_as: str) -> None:
    """Within `staging`: what was staged will take its place, and what it replaces go to this copy."""
    (home / _UNFINISHED / keep_as).mkdir(mode=0o700)
    (home / _UNFINISHED).replace(home / _DECIDED)


def finish_restore(home: Path) -> None:
    if (home / _UNFINISHED).exists() or (home / _DECIDED).exists():
        with lock_file(home, "restore").acquire(timeout=-1):
            _settle(home)


def _settle(home: Path) -> None:
    """Each step can be repeated: while a file is still among the new, the one in `home` is the old."""
    shutil.rmtree(home / _UNFINISHED, ignore_errors=True)
    decided = home / _DECIDED
    for kept in [folder for folder in decided.glob("*") if folder.name != _NEW and folder.is_dir()]:
        for new in sorted((decided / _NEW).iterdir()):
            logs = ("-wal", "-shm", "-journal") if new.name == STORE_FILE else ()
            for name in (new.name + ending for ending in (*logs, "")):
                if (home / name).exists():
                    (home / name).replace(kept / name)
            new.replace(home / new.name)
        (home / COPIES_FOLDER).mkdir(mode=0o700, exist_ok=True)
        kept.replace(home / COPIES_FOLDER / kept.name)
    shutil.rmtree(decided, ignore_errors=True)
