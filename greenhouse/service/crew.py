"""Records from every connected database, each in a thread of its own, so that none waits for another."""

import logging
import threading
from contextlib import closing
from pathlib import Path
from time import monotonic

from greenhouse.config.settings import Firebase, Settings, load_settings
from greenhouse.connections.opening import Secrets, connections, source_name
from greenhouse.errors import LeafwatchError
from greenhouse.judging.renewing import renew_heads
from greenhouse.keeping.keeper import Keeper
from greenhouse.notifying.notifier import Notifier
from greenhouse.pacing import keep_stepping
from greenhouse.readings.source_health import forget_others
from greenhouse.service.duties import ALERTS, CHORES, Duty
from greenhouse.service.follower import Follower
from greenhouse.store import Store

# How long to wait, when stopping, for a request to Firebase. A step that is cut short is safe to repeat.
CLOSING_SECONDS = 4
STANDING_BY = "Another Leafwatch is recording it; this one takes over if that one stops."

logger = logging.getLogger(__name__)


def record_until(stop: threading.Event, store: Store, home: Path, secrets: Secrets | None = None) -> None:
    """Records whatever the settings in `home` name, as they change, and sends its alerts. Never raises."""
    notifier = Notifier(store, home)
    threading.Thread(target=keep_stepping, args=[notifier.send, stop], name="courier", daemon=True).start()
    with closing(_Crew(store, home, secrets, notifier)) as crew:
        threading.Thread(
            target=_do_chores, args=[stop, store, home, crew], name="chores", daemon=True
        ).start()
        keep_stepping(crew.step, stop)


def _do_chores(stop: threading.Event, store: Store, home: Path, crew: "_Crew") -> None:
    """Only beside a recorder at work, since a dashboard elsewhere may lack the backup folder."""
    duty, keeper, renewed = Duty(store, CHORES), Keeper(store, home), False

    def step() -> bool:
        nonlocal renewed
        if not (crew.is_at_work and duty.hold()):
            duty.close()
            return False
        if not renewed:
            renewed = True
            renew_heads(store)
        return keeper.step()

    with closing(duty):
        keep_stepping(step, stop)


class _Crew:
    """Keeps one follower at work for each database in the settings."""

    def __init__(self, store: Store, home: Path, secrets: Secrets | None, notifier: Notifier) -> None:
        self._store = store
        self._home = home
        self._secrets = secrets
        self._notifier = notifier
        self._alerts = Duty(store, ALERTS)
        self._settings: Settings | None = None
        self._working: dict[Firebase, tuple[Follower, threading.Event, threading.Thread]] = {}
        # Told to stop, and perhaps still waiting for a reply.
        self._leaving: list[threading.Thread] = []
        self._logged: dict[str, str | None] = {}

    @property
    def is_at_work(self) -> bool:
        """Whether this process records any database, or there is none to record."""
        followers = [follower for follower, _, _ in list(self._working.values())]
        recording = any(not each.standing_by and each.is_moving for each in followers)
        return self._settings is not None and (recording or not followers)

    def step(self) -> bool:
        try:
            settings = load_settings(self._home)
        except LeafwatchError as error:
            # A slip while editing the file must not leave a hole in the history, so carry on as before.
            self._log("Settings", str(error))
        else:
            self._log("Settings", None)
            if settings != self._settings:
                self._follow(settings)
        followers = [follower for follower, _, _ in self._working.values()]
        if self._leaving and not any(thread.is_alive() for thread in self._leaving):
            # A last step may have put its database back among those that are polled.
            forget_others(self._store, [follower.name for follower in followers])
            self._leaving.clear()
        for follower in followers:
            self._log(follower.name, STANDING_BY if follower.standing_by else follower.problem)
        # Before the first read every rig would look silent, and a stuck recorder must stop the heartbeat.
        if not (self._settings and followers and all(follower.is_moving for follower in followers)):
            self._alerts.close()
        elif self._alerts.hold():
            self._notifier.check(self._settings, recording=not any(each.unable for each in followers))
            self._alerts.advance()
        return False

    def close(self) -> None:
        self._alerts.close()
        for _, stop, _ in self._working.values():
            stop.set()
        deadline = monotonic() + CLOSING_SECONDS
        for _, _, thread in self._working.values():
            thread.join(max(0, deadline - monotonic()))

    def _follow(self, settings: Settings) -> None:
        wanted = connections(settings, self._secrets)
        for gone in self._working.keys() - set(wanted):
            _, stop, thread = self._working.pop(gone)
            stop.set()
            self._leaving.append(thread)
            # Or its successor would take it for another Leafwatch.
            thread.join(CLOSING_SECONDS)
        for firebase in wanted:
            if firebase in self._working:
                self._working[firebase][0].settings = settings
                continue
            # The secrets' key belongs to one project, and is sent to no other.
            secrets = self._secrets if firebase == wanted[0] else None
            follower = Follower(self._store, self._home, firebase, settings, secrets)
            stop = threading.Event()
            thread = threading.Thread(target=follower.run, args=[stop], name="recorder", daemon=True)
            self._working[firebase] = follower, stop, thread
            thread.start()
        forget_others(self._store, [source_name(each) for each in wanted])
        self._settings = settings

    def _log(self, name: str, problem: str | None) -> None:
        if problem != self._logged.get(name):
            logger.warning("%s: %s", name, problem or "Recording again.")
        self._logged[name] = problem
