"""Locks between processes. Each ends with its process, however that ends, and none rests on a clock."""

import hashlib
import threading
from pathlib import Path
from typing import Protocol, Self

from filelock import BaseFileLock, FileLock, Timeout

from greenhouse.errors import LeafwatchError
from greenhouse.folder.home import LOCKS_FOLDER

# How long a writer waits for its turn.
WAIT_SECONDS = 60
_trying = threading.RLock()


class Claim(Protocol):
    @property
    def held(self) -> bool:
        """False once it is lost, as when the database has restarted."""

    def release(self) -> None: ...


def lock_number(name: str) -> int:
    return int.from_bytes(hashlib.sha256(f"leafwatch {name}".encode()).digest()[:8]) >> 1


def lock_file(home: Path, name: str) -> BaseFileLock:
    return FileLock(home / LOCKS_FOLDER / f"{lock_number(name):x}", WAIT_SECONDS, thread_local=False)


class FileClaim:
    def __init__(self, lock: BaseFileLock) -> None:
        self._lock = lock

    @classmethod
    def take(cls, lock: BaseFileLock) -> Self | None:
        try:
            with _trying:
                lock.acquire(blocking=False)
        except Timeout:
            return None
        except OSError as error:
            raise LeafwatchError(
                f"{lock.lock_file} cannot be used ({error.strerror}); "
                "check its permissions and the disk's free space."
            ) from error
        return cls(lock)

    @classmethod
    def is_taken(cls, lock: BaseFileLock) -> bool:
        # The only way to look is to try, and two threads that look must not take each other for a holder.
        with _trying:
            if claim := cls.take(lock):
                claim.release()
        return claim is None

    @property
    def held(self) -> bool:
        return self._lock.is_locked

    def release(self) -> None:
        self._lock.release()
