"""Records one database while no other process does, and stands by while one does."""

import threading
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic

from data_sources.source import Source, SourceError
from greenhouse.config.settings import Firebase, Settings
from greenhouse.connections.opening import (
    Secrets,
    current_layout,
    key_in,
    open_source,
    settings_for,
    source_name,
)
from greenhouse.discovery.mappings import mapping_path
from greenhouse.errors import LeafwatchError
from greenhouse.intake.photo_fetching import retry_recent
from greenhouse.intake.samples import Tally
from greenhouse.pacing import keep_stepping
from greenhouse.polling.recorder import NO_PHOTO_SOURCE, READINGS_SECONDS, Recorder
from greenhouse.readings.source_health import problems_of, report
from greenhouse.service.duties import STUCK_SECONDS, Duty
from greenhouse.store import Store
from greenhouse.store.troubles import note_trouble
from greenhouse.times import MINUTE, to_seconds, utc_now

NEW_NODES_SECONDS = 15 * MINUTE
# A recorder in trouble lets go this often, for this long: another machine may have the network or the photos.
OFFER_EVERY_SECONDS, OFFER_SECONDS = 5 * MINUTE, 5


class Follower:
    """Holds one database's recorder, and replaces it when the settings or the mapping change."""

    def __init__(
        self, store: Store, home: Path, firebase: Firebase, settings: Settings, secrets: Secrets | None = None
    ) -> None:
        self.name = source_name(firebase)
        self.settings = settings
        # Whether another process has the source.
        self.standing_by = False
        # Whether this process cannot record it, say for want of a key, and so leaves it free for another.
        self.unable = False
        self._store = store
        self._home = home
        self._firebase = firebase
        self._secrets = secrets
        self._duty = Duty(store, self.name)
        self._opened = ExitStack()
        self._source: Source | None = None
        self._recorder: Recorder | None = None
        self._recording_with: object = None
        self._checked_with: object = None
        self._check_at = 0.0
        self._offered_at = monotonic()
        self._offering = False
        self._round = 0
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
        """Whether the source has lately been tried, here or elsewhere."""
        if self.standing_by:
            return self._duty.progress().since_step < STUCK_SECONDS
        return self._stepped_at is not None and monotonic() - self._stepped_at < STUCK_SECONDS

    def run(self, stop: threading.Event) -> None:
        with closing(self):
            keep_stepping(self.step, stop)

    def close(self) -> None:
        self._duty.close()
        self._opened.close()

    def step(self) -> bool:
        settings = settings_for(self._firebase, self.settings)
        due = monotonic() >= self._check_at or (settings, self._mapping_text()) != self._checked_with
        if (self.unable and not due) or (self._offering and monotonic() < self._offered_at + OFFER_SECONDS):
            self._stepped_at = monotonic()
            return False
        self._offering = False
        if not self._duty.hold():
            self._stand_by()
            return False
        self.standing_by = False
        progress = self._duty.progress()
        asked = progress.asked > max(self._round, progress.answered)
        if due or asked:
            self._prepare(settings)
        if self.unable:
            self.close()
            self._source, self._stepped_at = None, monotonic()
            return False
        if asked and self._recorder:
            self._recorder.hurry()
        self._round = max(self._round, progress.asked)
        more = self._recorder.step() if self._recorder else False
        self._stepped_at = monotonic()
        self._duty.advance()
        if not more:
            if progress.asked > progress.answered:
                self._duty.answer(progress.asked)
            self._offer_if_in_trouble()
        return more

    def _stand_by(self) -> None:
        self.close()
        self._source = self._recorder = self._recording_with = self._setup_problem = self._stepped_at = None
        self.standing_by, self.unable, self._check_at = True, False, 0

    def _offer_if_in_trouble(self) -> None:
        if monotonic() - self._offered_at < OFFER_EVERY_SECONDS:
            return
        self._offered_at = monotonic()
        reading, photos = problems_of(self._store, self.name)
        if reading or photos not in (None, NO_PHOTO_SOURCE):
            self._duty.advance(at_once=True)
            self._duty.close()
            self._offering = True

    def _mapping_text(self) -> str | None:
        try:
            return mapping_path(self._home, self._firebase.url).read()
        except (LeafwatchError, SourceError):
            return None

    def _prepare(self, settings: Settings) -> None:
        """On a failure any recorder that there is goes on as before."""
        from data_sources.firebase import KEY_REFUSED, REFUSED

        now, wait, slip = to_seconds(utc_now()), READINGS_SECONDS, None
        self.unable = False
        try:
            if self._source is None:
                self._source = self._opened.enter_context(open_source(self._firebase, key_in(self._secrets)))
            layout = current_layout(self._home, self._source, settings, now)
        except (SourceError, LeafwatchError) as error:
            self._setup_problem = str(error)
            ours = isinstance(error, LeafwatchError)
            if self._recorder is None:
                self.unable = ours or self._source is None or str(error) in (REFUSED, KEY_REFUSED)
                with suppress(LeafwatchError):
                    report(self._store, self.name, last_attempt=now, problem=self._setup_problem)
            elif ours:
                slip = str(error)
        else:
            self._setup_problem = None
            wait = NEW_NODES_SECONDS if layout.seen else READINGS_SECONDS
            if (settings, layout) != self._recording_with:
                retry_recent(self._store)
                self._recorder = Recorder(self._store, replace(self._source, layout=layout), settings)
                self._recording_with = settings, layout
        note_trouble(self._store, f"setup {self.name}", slip)
        self._checked_with, self._check_at = (settings, self._mapping_text()), monotonic() + wait
