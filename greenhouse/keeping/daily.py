"""One backup a day in a folder of the user's choice, of which the newest few are kept."""

from datetime import datetime, timedelta
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple

from greenhouse.errors import LeafwatchError
from greenhouse.keeping.backing_up import back_up, left_out_note
from greenhouse.keeping.backup_file import is_backup
from greenhouse.store import Store
from greenhouse.store.keeping_schema import daily_backups
from greenhouse.times import from_seconds, to_seconds

EVERY = timedelta(days=1)


class DailyBackup(NamedTuple):
    path: Path
    time: datetime
    size: int
    on_other_disk: bool


def backups_in(store: Store, folder: Path) -> list[DailyBackup]:
    """Those that this installation wrote there, newest first. They may have gone since."""
    with store.read() as connection:
        rows = connection.execute(daily_backups.select().order_by(daily_backups.c.time.desc())).all()
    written = (DailyBackup(Path(row.path), from_seconds(row.time), *row[2:]) for row in rows)
    return [each for each in written if each.path.parent == folder]


def folder_of(home: Path, chosen: Path) -> Path:
    return (home / chosen.expanduser()).absolute()


def check_folder(store: Store, folder: Path) -> None:
    """It is never made, or an unplugged drive's backups would land on the disk that they are to outlive."""
    earlier = backups_in(store, folder)
    if not folder.is_dir() or (earlier and earlier[0].on_other_disk and _same_disk(store.home, folder)):
        raise LeafwatchError(
            f"The backup folder {folder} is not there; plug its drive in, or choose another folder."
        )


def recent_backup(store: Store, folder: Path, now: datetime, within: timedelta = EVERY) -> DailyBackup | None:
    # One dated in the future comes from a clock that was wrong.
    recent = (each for each in backups_in(store, folder) if abs(now - each.time) < within)
    return next((each for each in recent if each.path.exists()), None)


def back_up_daily(store: Store, folder: Path, kept: int, now: datetime) -> Path:
    """An old one goes only when the new one is whole."""
    # Several installations may share the folder.
    path = folder / f"leafwatch-{now:%Y-%m-%d-%H%M}-{token_hex(2)}.backup"
    manifest = back_up(store, path, now)
    older = backups_in(store, folder)
    facts = {"time": to_seconds(now), "size": path.stat().st_size}
    with store.write() as connection:
        connection.execute(
            daily_backups.insert().values(
                path=str(path), **facts, on_other_disk=not _same_disk(store.home, folder)
            )
        )
    staying = sorted(older, key=lambda each: each.time > now)
    staying = [each for each in staying if is_backup(each.path)][: kept - 1]
    for each in set(older) - set(staying):
        if is_backup(each.path):
            each.path.unlink()
        with store.write() as connection:
            connection.execute(daily_backups.delete().filter_by(path=str(each.path)))
    if manifest.unreadable:
        raise LeafwatchError(left_out_note(manifest))
    return path


def _same_disk(one: Path, other: Path) -> bool:
    return one.stat().st_dev == other.stat().st_dev
