"""The time by the database's clock. A Raspberry Pi has none of its own, and starts in the past."""

from collections.abc import Callable
from datetime import datetime, timedelta

from data_sources.source import TellsTime, Tree
from greenhouse.store import Store
from greenhouse.store.troubles import note_trouble
from greenhouse.times import in_words, to_seconds

# More than any reply takes to arrive.
SLACK_SECONDS = 120
WRONG_CLOCK = "This machine's clock is"
SET_THE_CLOCK = "set it, or turn on network time."


class TrueTime:
    def __init__(self, store: Store, tree: Tree, clock: Callable[[], datetime]) -> None:
        self._store = store
        self._tree = tree
        self._clock = clock
        self._behind = 0

    def now(self) -> int:
        return to_seconds(self._clock()) + self._behind

    def check(self) -> bool:
        """For just after a reply. Gives whether `now` was wrong until then."""
        if not isinstance(self._tree, TellsTime) or self._tree.replied_at is None:
            return False
        behind = self._tree.replied_at - to_seconds(self._clock())
        if jumped := abs(behind - self._behind) > SLACK_SECONDS:
            self._behind = behind if abs(behind) > SLACK_SECONDS else 0
        note_trouble(self._store, "clock", self._complaint() if self._behind else None)
        return jumped

    def _complaint(self) -> str:
        return (
            f"{WRONG_CLOCK} {in_words(timedelta(seconds=abs(self._behind)))} "
            f"{'slow' if self._behind > 0 else 'fast'}, so the ages shown are wrong, though readings are "
            f"recorded at their true times; {SET_THE_CLOCK}"
        )
