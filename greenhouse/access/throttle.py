"""Counts how often something is done, to refuse it when that is too often."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Hashable, Mapping
from time import monotonic

from greenhouse.times import MINUTE


class Throttle:
    """Safe to share between threads. A refusal is not counted, so nobody waits more than a minute."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._recent: deque[tuple[float, Hashable]] = deque()
        self._lock = threading.Lock()

    def take(self, most_a_minute: Mapping[Hashable, int]) -> bool:
        """Counts one against each key, unless any has reached its limit."""
        with self._lock:
            now = self._clock()
            while self._recent and now - self._recent[0][0] >= MINUTE:
                self._recent.popleft()
            used = Counter(key for _, key in self._recent)
            if any(used[key] >= most for key, most in most_a_minute.items()):
                return False
            self._recent.extend((now, key) for key in most_a_minute)
            return True

    def give_back(self, keys: Mapping[Hashable, int]) -> None:
        """Takes back one `take`."""
        with self._lock:
            for key in keys:
                if entry := next((each for each in reversed(self._recent) if each[1] == key), None):
                    self._recent.remove(entry)
