"""The chores beside recording: the daily backup, thinning, and the warning before the disk is full."""

from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from greenhouse.alerting.findings import Change, Finding, Problem, dismissed
from greenhouse.alerting.ledger import Ledger
from greenhouse.alerting.records import INSTALLATION
from greenhouse.config.settings import Settings, Storage, load_settings
from greenhouse.errors import LeafwatchError
from greenhouse.keeping.daily import back_up_daily, check_folder, folder_of, recent_backup
from greenhouse.keeping.disk import DiskUse, disk_use
from greenhouse.keeping.room import size_in_words
from greenhouse.keeping.thinning import thin_frames
from greenhouse.store import Store
from greenhouse.times import in_words, to_seconds, utc_now

CHECK_EVERY = timedelta(minutes=30)
# The time left and the free bytes under which an alert is critical, is raised, and stays open.
CRITICAL = timedelta(days=3), 100_000_000
LOW = timedelta(days=30), 500_000_000
STILL_LOW = timedelta(days=45), 750_000_000
MAKE_ROOM = "Free some space or move to a larger disk; old frames can be thinned under Storage in Settings."


class Keeper:
    """For the process that holds the duty of the chores."""

    def __init__(self, store: Store, home: Path, clock: Callable[[], datetime] = utc_now) -> None:
        self._store = store
        self._home = home
        self._clock = clock
        self._done: tuple[datetime, Storage] | None = None

    def step(self) -> bool:
        """Does what is due, and at once if its settings have changed. Never has a backlog."""
        try:
            settings = load_settings(self._home)
        except LeafwatchError:
            # The recorder and every page say so already.
            return False
        now, storage = self._clock(), settings.storage
        if self._done and self._done[1] == storage and abs(now - self._done[0]) < CHECK_EVERY:
            return False
        self._done = now, storage
        # The backup comes first, so that it holds what is thinned next.
        self._enter(self._back_up(storage, now), now)
        self._make_room(settings, now)
        return False

    def _back_up(self, storage: Storage, now: datetime) -> Finding:
        if storage.backup_folder is None:
            return dismissed("backup_failed", "")
        folder, problem = folder_of(self._home, storage.backup_folder), None
        try:
            check_folder(self._store, folder)
            if not recent_backup(self._store, folder, now):
                back_up_daily(self._store, folder, storage.backups_kept, now)
        except LeafwatchError as error:
            problem = _backup_problem(str(error), now)
        except OSError as error:
            problem = _backup_problem(f"{folder} cannot be used ({error.strerror}); check its drive.", now)
        return Finding("backup_failed", "", [Change(to_seconds(now), problem)])

    def _make_room(self, settings: Settings, now: datetime) -> None:
        if days := settings.storage.thin_after_days:
            thin_frames(self._store, days, settings.zone, now)
        use = disk_use(self._store, settings.storage, now)
        if use.free is None:
            self._enter(dismissed("disk_low", ""), now)
        elif (problem := disk_problem(use, now)) or not _under(use, *STILL_LOW):
            self._enter(Finding("disk_low", "", [Change(to_seconds(now), problem)]), now)

    def _enter(self, finding: Finding, now: datetime) -> None:
        with self._store.write() as connection:
            Ledger(connection, INSTALLATION, "waiting").enter(finding, 0, to_seconds(now))


def disk_problem(use: DiskUse, now: datetime) -> Problem | None:
    if use.free is None or not _under(use, *LOW):
        return None
    lasting = f", which will last about {in_words(use.time_left)}" if use.time_left else ""
    return Problem(
        since=to_seconds(now),
        title="the disk is filling up",
        message=f"Leafwatch has {size_in_words(use.free + use.reusable)} left{lasting}.",
        advice=MAKE_ROOM,
        severity="critical" if _under(use, *CRITICAL) else "warning",
    )


def _under(use: DiskUse, time: timedelta, free: int) -> bool:
    soon = use.time_left is not None and use.time_left < time
    return soon or (use.free is not None and use.free + use.reusable < free)


def _backup_problem(message: str, now: datetime) -> Problem:
    return Problem(
        since=to_seconds(now),
        title="the daily backup is failing",
        message=message,
        advice=f"It is tried again every {in_words(CHECK_EVERY)}.",
    )
