"""Passwords: made up, hashed and checked."""

import secrets
import threading
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from greenhouse.errors import LeafwatchError

SHORTEST, LONGEST = 8, 200
# None of these can be mistaken for another.
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"

_hasher = PasswordHasher()
# Each hash takes 64 MB, which a Raspberry Pi cannot spare many times over.
_one_at_a_time = threading.Lock()


def generate() -> str:
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(4))


def hashed(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise LeafwatchError(f"A password has {SHORTEST} to {LONGEST} characters; choose another.")
    with _one_at_a_time:
        return _hasher.hash(_as_bytes(password))


def matches(password_hash: str | None, password: str) -> bool:
    """Takes as long with no hash as with one, so that the time does not tell which names exist."""
    against = password_hash or _decoy()
    try:
        with _one_at_a_time:
            return _hasher.verify(against, _as_bytes(password))
    except (VerificationError, InvalidHashError):
        return False


@cache
def _decoy() -> str:
    return hashed(generate())


def _as_bytes(password: str) -> bytes:
    """Keyboards differ in how they spell an accent."""
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
