"""Turns the settings into a live source, and records from it for as long as Leafwatch runs."""

import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import monotonic
from typing import Any

from data_sources.folder import FolderPhotos
from data_sources.source import PhotoSource, Source, SourceError
from greenhouse.errors import LeafwatchError
from greenhouse.health import report
from greenhouse.notifying.notifier import Notifier
from greenhouse.photo_fetching import retry_recent
from greenhouse.recorder import READINGS_SECONDS, Recorder, keep_stepping
from greenhouse.settings import Firebase, Settings, load_settings
from greenhouse.store import Store
from greenhouse.times import to_seconds, utc_now

# The `[firebase]` table of Streamlit's secrets: a key file's fields, or its text as `credentials`,
# and optionally `url` and `bucket`.
Secrets = Mapping[str, Any]

# Stands in for the source's name while a bad address or key keeps it from being opened.
SETUP = "set-up"

logger = logging.getLogger(__name__)


def configured_firebase(settings: Settings, secrets: Secrets | None = None) -> Firebase | None:
    """The database to record from. The settings file outranks the secrets."""
    if settings.firebase is None and secrets and secrets.get("url"):
        return Firebase(url=str(secrets["url"]), bucket=str(secrets.get("bucket", "")) or None)
    return settings.firebase


@contextmanager
def open_source(settings: Settings, secrets: Secrets | None = None) -> Iterator[Source]:
    """Makes no request. Raises SourceError for a bad address or key."""
    firebase = configured_firebase(settings, secrets)
    if firebase is None:
        raise LeafwatchError("No rig is connected; run `leafwatch connect URL` first.")

    from data_sources.credentials import load_key
    from data_sources.firebase import BucketPhotos, FirebaseTree, database_url, firebase_app

    key: Any = firebase.credentials
    if key is None and secrets:
        key = secrets if "private_key" in secrets else secrets.get("credentials")
    with firebase_app(firebase.url, load_key(key) if key else None) as app:
        photos: PhotoSource | None = None
        if settings.photo_folder:
            photos = FolderPhotos(settings.photo_folder.expanduser())
        elif firebase.bucket:
            photos = BucketPhotos(app, firebase.bucket)
        yield Source(database_url(firebase.url), FirebaseTree(app), photos)


def record_until(stop: threading.Event, store: Store, home: Path, secrets: Secrets | None = None) -> None:
    """Records whatever the settings in `home` name, as they change, and sends its alerts. Never raises."""
    notifier = Notifier(store, home)
    threading.Thread(target=keep_stepping, args=[notifier.send, stop], name="courier", daemon=True).start()
    with ExitStack() as connection:
        keep_stepping(_Follower(store, home, secrets, connection, notifier).step, stop)


class _Follower:
    """Holds one recorder, and replaces it when the settings change."""

    def __init__(
        self, store: Store, home: Path, secrets: Secrets | None, connection: ExitStack, notifier: Notifier
    ) -> None:
        self._notifier = notifier
        self._store = store
        self._home = home
        self._secrets = secrets
        self._connection = connection
        self._settings: Settings | None = None
        self._recorder: Recorder | None = None
        self._retry_at = 0.0
        self._setup_problem: str | None = None
        self._logged: str | None = None

    def step(self) -> bool:
        settings_problem = None
        try:
            settings = load_settings(self._home)
        except LeafwatchError as error:
            # A slip while editing the file must not leave a hole in the history, so carry on as before.
            settings_problem = str(error)
        else:
            if settings != self._settings or (self._setup_problem and monotonic() > self._retry_at):
                self._reconnect(settings)
        more = self._recorder.step() if self._recorder else False
        self._log(settings_problem or (self._recorder.problem if self._recorder else self._setup_problem))
        if self._settings and (self._recorder or self._setup_problem):
            self._notifier.check(self._settings)
        return more

    def _reconnect(self, settings: Settings) -> None:
        self._connection.close()
        self._recorder = self._settings = self._setup_problem = None
        if configured_firebase(settings, self._secrets):
            try:
                source = self._connection.enter_context(open_source(settings, self._secrets))
            except SourceError as error:
                self._setup_problem, self._retry_at = str(error), monotonic() + READINGS_SECONDS
            else:
                retry_recent(self._store)
                self._recorder = Recorder(self._store, source, settings)
            failed_at = to_seconds(utc_now()) if self._setup_problem else None
            report(self._store, SETUP, last_attempt=failed_at, problem=self._setup_problem)
        self._settings = settings

    def _log(self, problem: str | None) -> None:
        if problem != self._logged:
            logger.warning("%s", problem or "Recording again.")
        self._logged = problem
