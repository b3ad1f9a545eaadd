"""Records from every connected database, each in a thread of its own, so that none waits for another."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import astuple, replace
from pathlib import Path
from time import monotonic

from data_sources.source import Source, SourceError
from greenhouse.connection import (
    NOT_CONNECTED,
    Secrets,
    connections,
    current_layout,
    key_in,
    open_source,
    settings_for,
)
from greenhouse.errors import LeafwatchError
from greenhouse.health import forget_others, report
from greenhouse.mappings import mapping_path
from greenhouse.notifying.notifier import Notifier
from greenhouse.photo_fetching import retry_recent
from greenhouse.recorder import READINGS_SECONDS, Recorder, keep_stepping
from greenhouse.sample_intake import Tally
from greenhouse.settings import Firebase, Settings, load_settings
from greenhouse.store import Store
from greenhouse.times import MINUTE, to_seconds, utc_now
from greenhouse.upgrading import renew_heads

NEW_NODES_SECONDS = 15 * MINUTE
# How long to wait, when stopping, for a request to Firebase. A step that is cut short is safe to repeat.
CLOSING_SECONDS = 4

logger = logging.getLogger(__name__)


def sync_all(store: Store, home: Path, on_step: Callable[[Tally], None]) -> tuple[Tally, list[str]]:
    """One cycle of each database, to the end of its backlog. Gives what was added, and what went wrong."""
    settings = load_settings(home)
    if not settings.connections:
        raise LeafwatchError(NOT_CONNECTED)
    renew_heads(store)
    forget_others(store, [_name(each) for each in settings.connections])
    followers = [_Follower(store, home, each, settings) for each in settings.connections]

    def total() -> Tally:
        return Tally(*map(sum, zip(*(astuple(each.tally) for each in followers), strict=True)))

    stop = threading.Event()

    def sync(follower: _Follower) -> None:
        with closing(follower):
            while follower.step() and not stop.is_set():
                on_step(total())

    with ThreadPoolExecutor(len(followers)) as pool:
        try:
            list(pool.map(sync, followers))
        finally:
            # Or Ctrl+C would wait for the end of the backlog.
            stop.set()
    several = len(followers) > 1
    return total(), [f"{f.name}: {f.problem}" if several else f.problem for f in followers if f.problem]


def record_until(stop: threading.Event, store: Store, home: Path, secrets: Secrets | None = None) -> None:
    """Records whatever the settings in `home` name, as they change, and sends its alerts. Never raises."""
    notifier = Notifier(store, home)
    threading.Thread(target=keep_stepping, args=[notifier.send, stop], name="courier", daemon=True).start()
    threading.Thread(target=renew_heads, args=[store], name="upgrade", daemon=True).start()
    with closing(_Crew(store, home, secrets, notifier)) as crew:
        keep_stepping(crew.step, stop)


class _Crew:
    """Keeps one follower at work for each database in the settings."""

    def __init__(self, store: Store, home: Path, secrets: Secrets | None, notifier: Notifier) -> None:
        self._store = store
        self._home = home
        self._secrets = secrets
        self._notifier = notifier
        self._settings: Settings | None = None
        self._working: dict[Firebase, tuple[_Follower, threading.Event, threading.Thread]] = {}
        self._logged: dict[str, str | None] = {}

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
        for follower in followers:
            self._log(follower.name, follower.problem)
        # Before the first read every rig would look silent, and a stuck recorder must stop the heartbeat.
        if self._settings and followers and all(follower.is_moving for follower in followers):
            self._notifier.check(self._settings)
        return False

    def close(self) -> None:
        for _, stop, _ in self._working.values():
            stop.set()
        deadline = monotonic() + CLOSING_SECONDS
        for _, _, thread in self._working.values():
            thread.join(max(0, deadline - monotonic()))

    def _follow(self, settings: Settings) -> None:
        wanted = connections(settings, self._secrets)
        for gone in self._working.keys() - set(wanted):
            self._working.pop(gone)[1].set()
        for firebase in wanted:
            if firebase in self._working:
                self._working[firebase][0].settings = settings
                continue
            # The secrets' key belongs to one project, and is sent to no other.
            secrets = self._secrets if firebase == wanted[0] else None
            follower, stop = (
                _Follower(self._store, self._home, firebase, settings, secrets),
                threading.Event(),
            )
            thread = threading.Thread(target=follower.run, args=[stop], name="recorder", daemon=True)
            self._working[firebase] = follower, stop, thread
            thread.start()
        forget_others(self._store, [_name(each) for each in wanted])
        self._settings = settings

    def _log(self, name: str, problem: str | None) -> None:
        if problem != self._logged.get(name):
            logger.warning("%s: %s", name, problem or "Recording again.")
        self._logged[name] = problem


class _Follower:
    """Holds one database's recorder, and replaces it when the settings or the mapping change."""

    def __init__(
        self, store: Store, home: Path, firebase: Firebase, settings: Settings, secrets: Secrets | None = None
    ) -> None:
        self.name = _name(firebase)
        self.settings = settings
        self._store = store
        self._home = home
        self._firebase = firebase
        self._secrets = secrets
        self._opened = ExitStack()
        self._source: Source | None = None
        self._recorder: Recorder | None = None
        self._recording_with: object = None
        self._checked_with: object = None
        self._check_at = 0.0
        self._stepped_at: float | None = None
        self._setup_problem: str | None = None

    @property
    def tally(self) -> Tally:
        return self._recorder.tally if self._recorder else Tally()

    @property
    def problem(self) -> str | None:
        return self._setup_problem or (self._recorder.problem if self._recorder else None)

    @property
    def is_moving(self) -> bool:
        return self._stepped_at is not None and monotonic() - self._stepped_at < NEW_NODES_SECONDS

    def run(self, stop: threading.Event) -> None:
        with closing(self):
            keep_stepping(self.step, stop)

    def close(self) -> None:
        self._opened.close()

    def step(self) -> bool:
        settings = settings_for(self._firebase, self.settings)
        if monotonic() >= self._check_at or (settings, self._mapping_text()) != self._checked_with:
            self._prepare(settings)
        more = self._recorder.step() if self._recorder else False
        self._stepped_at = monotonic()
        return more

    def _mapping_text(self) -> str | None:
        try:
            return mapping_path(self._home, self._firebase.url).read()
        except (LeafwatchError, SourceError):
            return None

    def _prepare(self, settings: Settings) -> None:
        """On a failure any recorder that there is goes on as before."""
        now, wait = to_seconds(utc_now()), READINGS_SECONDS
        try:
            if self._source is None:
                self._source = self._opened.enter_context(open_source(self._firebase, key_in(self._secrets)))
            layout = current_layout(self._home, self._source, settings, now)
        except (SourceError, LeafwatchError) as error:
            self._setup_problem = str(error)
            if self._recorder is None:
                report(self._store, self.name, last_attempt=now, problem=self._setup_problem)
        else:
            self._setup_problem = None
            wait = NEW_NODES_SECONDS if layout.seen else READINGS_SECONDS
            if (settings, layout) != self._recording_with:
                retry_recent(self._store)
                self._recorder = Recorder(self._store, replace(self._source, layout=layout), settings)
                self._recording_with = settings, layout
        self._checked_with, self._check_at = (settings, self._mapping_text()), monotonic() + wait


def _name(firebase: Firebase) -> str:
    """As its source is named. An address that is none may be a pasted secret, and is not repeated."""
    from data_sources.firebase import database_url

    try:
        return database_url(firebase.url)
    except SourceError:
        return "A database in the settings"
