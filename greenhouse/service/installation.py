"""One data folder at work: its store, its recorder, and the demo until there is something real to show."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from greenhouse.access.roles import NotAllowedError
from greenhouse.access.sandboxes import IDLE_SECONDS, Sandbox, Sandboxes
from greenhouse.config.settings import Settings, load_settings
from greenhouse.connections.opening import Secrets, connections
from greenhouse.errors import LeafwatchError
from greenhouse.pacing import keep_stepping
from greenhouse.readings.devices import has_data
from greenhouse.service.crew import record_until
from greenhouse.service.demo import Demo
from greenhouse.service.vitals import State, recorder_state
from greenhouse.store import Store, open_store
from greenhouse.times import utc_now

# How long to wait, when closing, for a request to Firebase. A step that is cut short is safe to repeat.
CLOSING_SECONDS = 5


@dataclass(frozen=True, kw_only=True)
class View:
    """The greenhouse as one run of a page sees it."""

    # Readings and frames: the demo's while it shows.
    store: Store
    # The real store, so that what a grower brings outlives the demo. A stranger has one of their own.
    own_store: Store
    settings: Settings
    now: datetime
    # The camera whose frames are shown. None is all of them.
    camera: str | None = None

    def for_device(self, key: str) -> "View":
        """With that device's crop and zone."""
        return replace(self, settings=self.settings.for_device(key))

    def for_camera(self, key: str) -> "View":
        return replace(self.for_device(key), camera=key)

    @property
    def is_demo(self) -> bool:
        return self.store is not self.own_store

    @property
    def zone(self) -> ZoneInfo:
        return self.settings.zone


class Installation:
    """Safe to share between threads."""

    def __init__(self, home: Path, secrets: Secrets | None = None) -> None:
        self.home = home
        self.store = open_store(home)
        self._demo_photos: Sequence[Path] = ()
        self._secrets = secrets
        self._demo: Demo | None = None
        self._making_demo = threading.Lock()
        self._sandboxes = Sandboxes()
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []
        self._cleanup = ExitStack()
        self._cleanup.callback(self.store.close)

    def start(self, demo_photos: Sequence[Path] = ()) -> None:
        """Records in the background, and gets the demo ready if the first visitor will see it."""
        self._demo_photos = demo_photos
        self._spawn("recorder", lambda: record_until(self._stop, self.store, self.home, self._secrets))
        self._spawn("demo", lambda: keep_stepping(self._step_demo, self._stop))

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join(CLOSING_SECONDS)
        self._sandboxes.close()
        self._cleanup.close()

    def view(self) -> View:
        settings = load_settings(self.home)
        demo = self._demo_if_wanted(settings)
        return View(
            store=demo.store if demo else self.store,
            own_store=self.store,
            settings=settings.model_copy(update={"crop": demo.crop, "devices": {}}) if demo else settings,
            now=utc_now(),
        )

    def recorder_state(self) -> State:
        return recorder_state(self.store, self.home, self._secrets)

    def has_only_the_demo(self) -> bool:
        """False too where the settings cannot be read, since they may name a rig."""
        try:
            return self._wants_demo(load_settings(self.home))
        except LeafwatchError:
            return False

    def visitors_view(self, visitor: str) -> View:
        """The demo as a stranger sees it, with nothing of the owner's but the time zone."""
        demo = self._public_demo()
        sandbox = self._sandboxes.of(visitor, demo.store)
        sandbox.demo.catch_up()
        return View(store=sandbox.demo, own_store=sandbox.own, settings=demo.settings, now=utc_now())

    def sandbox(self, visitor: str) -> Sandbox:
        return self._sandboxes.of(visitor, self._public_demo().store)

    def _public_demo(self) -> Demo:
        demo = self._demo_if_wanted(load_settings(self.home))
        if demo is None:
            raise NotAllowedError("The demo has ended; reload the page to sign in.")
        return demo

    def _wants_demo(self, settings: Settings) -> bool:
        return not connections(settings, self._secrets) and not has_data(self.store)

    def _step_demo(self) -> bool:
        self._sandboxes.close(IDLE_SECONDS)
        demo = self._demo_if_wanted(load_settings(self.home))
        return demo is not None and demo.step()

    def _demo_if_wanted(self, settings: Settings) -> Demo | None:
        if not self._wants_demo(settings):
            return None
        with self._making_demo:
            # Its days and nights follow the zone that it was made for.
            if self._demo is None or self._demo.rig.scenario.zone.key != settings.timezone:
                folder = TemporaryDirectory(prefix="leafwatch-demo-", ignore_cleanup_errors=True)
                self._demo = Demo(Path(self._cleanup.enter_context(folder)), settings, self._demo_photos)
                self._cleanup.callback(self._demo.store.close)
            return self._demo

    def _spawn(self, name: str, work: Callable[[], None]) -> None:
        thread = threading.Thread(target=work, name=name, daemon=True)
        thread.start()
        self._threads.append(thread)
