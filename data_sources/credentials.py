"""Loads a service account key. No message here may quote it, and the library's own errors do."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from firebase_admin.credentials import Certificate

from data_sources.source import SourceError

MAX_KEY_BYTES = 100_000
_REMEDY = "download a new one in the Firebase console, under Project settings, Service accounts."


def load_key(key: Path | Mapping[str, Any] | str) -> Certificate:
    """From a file, from a table of secrets, or from the text of the file."""
    try:
        content = _read(key) if isinstance(key, Path) else key
        fields = dict(json.loads(content) if isinstance(content, str | bytes) else content)
        # Single quotes in TOML leave the key's line breaks as a backslash and an n.
        fields["private_key"] = fields["private_key"].replace("\\n", "\n")
        return Certificate(fields)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise SourceError(f"The credentials are not a whole service account key; {_REMEDY}") from None


def key_text(content: bytes) -> str:
    """A key file's content, once it is known to be one."""
    text = content[:MAX_KEY_BYTES].decode(json.detect_encoding(content), errors="replace")
    load_key(text)
    return text


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_KEY_BYTES)
    except (OSError, ValueError):
        # The path is left out, since people paste the key itself in its place.
        raise SourceError(
            "The credentials file cannot be opened; give its path to `leafwatch connect --credentials`."
        ) from None
