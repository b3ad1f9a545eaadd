"""What a visitor to the public demo writes: kept apart from everyone else's, small, and not for long."""

import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from greenhouse.access.overlay import Overlay
from greenhouse.folder.home import STORE_FILE
from greenhouse.store import Store, open_store
from greenhouse.times import HOUR

MOST_VISITORS = 30
MOST_BYTES = 20_000_000
IDLE_SECONDS = HOUR


class Sandbox:
    def __init__(self, demo: Store) -> None:
        self.beneath = demo
        self.used = 0.0
        self._temporary = TemporaryDirectory(prefix="leafwatch-visitor-", ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name)
        (self.folder / STORE_FILE).write_bytes(_empty_store())
        self.own = open_store(self.folder)
        self.demo = Overlay(self.folder, demo)

    @property
    def is_full(self) -> bool:
        return sum(file.stat().st_size for file in self.folder.glob("*.db")) > MOST_BYTES

    def close(self) -> None:
        self.own.close()
        self.demo.close()
        self._temporary.cleanup()


class Sandboxes:
    """Safe to share between threads."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        # The one that was used longest ago is first.
        self._open: dict[str, Sandbox] = {}
        self._lock = threading.Lock()

    def of(self, visitor: str, demo: Store) -> Sandbox:
        with self._lock:
            sandbox = self._open.pop(visitor, None)
            if sandbox and sandbox.beneath is not demo:
                sandbox.close()
                sandbox = None
            sandbox = self._open[visitor] = sandbox or Sandbox(demo)
            sandbox.used = self._clock()
            if len(self._open) > MOST_VISITORS:
                self._open.pop(next(iter(self._open))).close()
            return sandbox

    def close(self, idle_seconds: float = 0) -> None:
        """Deletes those that have not been used for so long."""
        with self._lock:
            for visitor, sandbox in list(self._open.items()):
                if self._clock() - sandbox.used >= idle_seconds:
                    self._open.pop(visitor).close()


@cache
def _empty_store() -> bytes:
    """Copying one is far quicker than running every migration for every visitor."""
    with TemporaryDirectory() as folder:
        open_store(Path(folder)).close()
        return Path(folder, STORE_FILE).read_bytes()
