"""Checks an installation part by part. It changes nothing, and repeats no secret."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from PIL import Image

from data_sources.layout import Layout
from data_sources.source import SourceError
from greenhouse.config.settings import Firebase, Settings
from greenhouse.errors import LeafwatchError
from greenhouse.folder.documents import RECIPIENTS_FILE, SETTINGS_FILE, Document, document_files
from greenhouse.folder.home import STORE_FILE, has_store, postgres_url
from greenhouse.keeping.daily import EVERY, check_folder, folder_of, recent_backup
from greenhouse.keeping.disk import disk_use, outlook
from greenhouse.keeping.keeper import disk_problem
from greenhouse.keeping.proofreading import proofread
from greenhouse.keeping.redacting import without_tokens
from greenhouse.keeping.untouched import UntouchedStore, texts_in_files, texts_of
from greenhouse.notifying.outbox import undelivered
from greenhouse.notifying.recipients import Recipients
from greenhouse.notifying.sending import describe
from greenhouse.photos.heads import load_head, stored_heads
from greenhouse.polling.self_check import own_troubles
from greenhouse.readings.source_health import source_health
from greenhouse.store import Store
from greenhouse.store.upgrading import known_revisions, revision_of
from greenhouse.times import in_words, to_seconds
from greenhouse.wording import count
from inference import Observation, judge, observe
from inference.heads import shipped_crops, shipped_head

Result = Literal["ok", "warning", "failed", "skipped"]
Said = tuple[Result, str]

RECORDER_OVERDUE = timedelta(minutes=15)
NO_SETTINGS: Said = "skipped", "It needs the settings."
NO_STORE: Said = "skipped", "It needs a store that is up to date."


class Check(NamedTuple):
    check: str
    result: Result
    message: str


def examine_installation(home: Path, now: datetime) -> Iterator[Check]:
    with ExitStack() as cleanup:
        doctor = _Doctor(home, now, cleanup)
        # Later ones use what the first two find.
        checks: dict[str, Callable[[], Iterator[Said]]] = {
            "store": doctor.store,
            "settings": doctor.settings,
            "mappings": doctor.mappings,
            "secrets": doctor.secrets,
            "model": doctor.model,
            "connection": doctor.connection,
            "recorder": doctor.recorder,
            "notifications": doctor.notifications,
            "disk": doctor.disk,
            "backups": doctor.backups,
        }
        for name, check in checks.items():
            for result, message in _said_by(check()):
                yield Check(name, result, without_tokens(message))


def _said_by(check: Iterator[Said]) -> Iterator[Said]:
    try:
        yield from check
    except (LeafwatchError, SourceError) as error:
        yield "failed", str(error)
    except OSError as error:
        yield "failed", f"A file cannot be used ({error.strerror}); check the data folder's permissions."
    except Exception as error:
        # A library's own words may quote what it was given.
        yield "failed", f"The check broke off ({type(error).__name__}); install Leafwatch again."


class _Doctor:
    def __init__(self, home: Path, now: datetime, cleanup: ExitStack) -> None:
        self._home = home
        self._now = now
        self._cleanup = cleanup
        # Each is None until it is known to be usable.
        self._store: Store | None = None
        self._settings: Settings | None = None
        self._texts: dict[Document, str | None] | None = None

    def store(self) -> Iterator[Said]:
        if not postgres_url(self._home):
            self._texts = texts_in_files(self._home, secret=False) | texts_in_files(self._home, secret=True)
        if not has_store(self._home):
            yield "warning", f"There is none in {self._home} yet; start `leafwatch`, or set LEAFWATCH_HOME."
            return
        store = self._cleanup.enter_context(closing(UntouchedStore(self._home)))
        with store.read() as connection:
            revision = revision_of(connection)
            if postgres_url(self._home):
                self._texts = texts_of(connection, self._home, secret=False)
                self._texts |= texts_of(connection, self._home, secret=True)
            elif connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                yield "failed", f"{store.place} is damaged; run `leafwatch restore BACKUP --replace`."
                return
        if revision == known_revisions()[-1]:
            self._store = store
            yield "ok", f"{store.place} is readable and up to date."
        elif revision is None or revision in known_revisions():
            yield "warning", f"{store.place} is not up to date; start `leafwatch`, which upgrades it."
        else:
            yield "failed", f"{store.place} was written by a newer Leafwatch; upgrade to open it."

    def settings(self) -> Iterator[Said]:
        if self._texts is None:
            yield "skipped", "They are in the store."
            return
        self._settings = settings = proofread(Settings, SETTINGS_FILE, self._text(SETTINGS_FILE))
        yield "ok", f"They are understood. Times are shown in {settings.timezone}."

    def mappings(self) -> Iterator[Said]:
        def mapping(place: Document, text: str | None) -> Iterator[Said]:
            proofread(Layout, place.name, text)
            yield "ok", f"{place.name} is understood."

        for place, text in (self._texts or {}).items():
            if not place.secret and place.name != SETTINGS_FILE:
                yield from _said_by(mapping(place, text))

    def secrets(self) -> Iterator[Said]:
        if os.name == "nt":
            yield "skipped", "On Windows they have the permissions of their folder."
            return
        files = [self._home / each.name for each in document_files(self._home) if each.secret]
        files += [self._home / STORE_FILE, Path(".streamlit", "secrets.toml")]
        files += [each.credentials for each in self._connections if each.credentials]
        # Unlike Path's, this takes a pasted key for a name that is not there.
        held = dict.fromkeys(filter(os.path.isfile, files))
        exposed = [file for file in held if file.stat().st_mode & 0o077]
        for file in exposed:
            yield "warning", f"Others on this machine can read {file}; run `chmod 600` on it."
        if not exposed:
            yield "ok", "No file with a secret can be read by others."

    def model(self) -> Iterator[Said]:
        settings = self._settings or Settings()
        observation = observe(Image.new("RGB", (320, 240), "green"))
        for crop in sorted({settings.for_device(key).crop for key in ("", *settings.devices)}):
            yield from _said_by(self._head(crop, observation))

    def _head(self, crop: str, observation: Observation) -> Iterator[Said]:
        if self._store and (own := [each for each in stored_heads(self._store, crop) if each.active]):
            head = load_head(self._store, own[0].id, crop)
        elif crop in shipped_crops():
            head = shipped_head(crop)
        elif self._store:
            raise LeafwatchError(
                "A crop in the settings has no model; choose another, or `leafwatch train` it."
            )
        else:
            yield NO_STORE
            return
        judge(observation, head, head.policy)
        yield "ok", f"It loads and runs for {crop}."

    def connection(self) -> Iterator[Said]:
        if self._settings is None:
            yield NO_SETTINGS
        elif not self._connections:
            yield "warning", "No rig is connected; run `leafwatch connect URL`."
        elif postgres_url(self._home) and not self._store:
            yield NO_STORE
        else:
            for firebase in self._connections:
                yield from _said_by(self._database(firebase, self._settings))

    def _database(self, firebase: Firebase, settings: Settings) -> Iterator[Said]:
        from data_sources.firebase import database_url
        from greenhouse.connections.survey import survey

        url = database_url(firebase.url)
        try:
            found = survey(self._home, firebase, settings, to_seconds(self._now))
        except SourceError as error:
            yield "failed", f"{url}: {error}"
        except LeafwatchError:
            yield "skipped", f"{url} needs its mapping."
        else:
            yield "ok", f"{url} answers, with {count(len(found.devices), 'device')}."
            if found.photo_problem:
                yield "warning", f"{url}: {found.photo_problem}"

    def recorder(self) -> Iterator[Said]:
        if self._store is None:
            yield NO_STORE
            return
        health = source_health(self._store)
        for trouble in filter(None, [health.problem, *own_troubles(self._store, self._now)]):
            yield "warning", trouble
        if not self._connections:
            yield "skipped", "It needs a connected rig."
        elif health.last_attempt is None or abs(self._now - health.last_attempt) > RECORDER_OVERDUE:
            yield (
                "warning",
                "Nothing has recorded lately; start or restart `leafwatch` or `leafwatch record`.",
            )
        elif not health.problem:
            yield "ok", f"It last read {in_words(self._now - health.last_attempt)} ago."

    def notifications(self) -> Iterator[Said]:
        if self._texts is None:
            yield "skipped", "Their addresses are in the store."
            return
        recipients = proofread(Recipients, RECIPIENTS_FILE, self._text(RECIPIENTS_FILE))
        services = [describe(address) for address in recipients.growers + recipients.agronomists]
        if None in services:
            yield "failed", "An address is not one that messages can go to; replace it in Settings."
        elif self._store and undelivered(self._store):
            yield "warning", "Messages are not getting through; send a test under Notifications in Settings."
        elif recipients.growers:
            yield "ok", f"They go to {', '.join(sorted(set(filter(None, services))))}."
        else:
            yield "warning", "Nobody is told of alerts; add an address under Notifications in Settings."

    def disk(self) -> Iterator[Said]:
        if self._store is None:
            yield NO_STORE
            return
        use = disk_use(self._store, (self._settings or Settings()).storage, self._now)
        if problem := disk_problem(use, self._now):
            yield (
                "failed" if problem.severity == "critical" else "warning",
                f"{problem.message} {problem.advice}",
            )
        else:
            yield "skipped" if use.free is None else "ok", outlook(use, self._now)

    def backups(self) -> Iterator[Said]:
        if self._store is None or self._settings is None:
            yield NO_SETTINGS if self._store else NO_STORE
            return
        if (chosen := self._settings.storage.backup_folder) is None:
            yield "warning", "There is no daily backup; choose a folder under Storage in Settings."
            return
        folder = folder_of(self._home, chosen)
        check_folder(self._store, folder)
        newest = recent_backup(self._store, folder, self._now, 2 * EVERY)
        if newest is None:
            yield "failed", f"{folder} has no recent backup; start `leafwatch`, and see Storage in Settings."
        else:
            yield "ok", f"The last was made {in_words(self._now - newest.time)} ago, in {folder}."

    @property
    def _connections(self) -> list[Firebase]:
        return self._settings.connections if self._settings else []

    def _text(self, name: str) -> str | None:
        return next((text for place, text in (self._texts or {}).items() if place.name == name), "")
