"""Takes out secrets that have strayed to where none belongs, such as a key pasted into the settings."""

import hashlib
import re
from pathlib import Path
from typing import Any

import tomlkit

from greenhouse.config.settings import Settings
from greenhouse.folder import toml_files
from greenhouse.folder.documents import SETTINGS_FILE, Document

REMOVED = "removed"
_TOKEN = re.compile(
    rf"((?:[?&]|\\u0026)[\w-]*(?:token|signature|credential|auth|secret|password|key)=)(?!{REMOVED}-)"
    r"""([^&\s"'\\]+)""",
    re.I,
)
_SIGN_IN = re.compile(r"(?<=://)[^/\s]+@")
_TELLING_COMMENT = re.compile(r"#.*(://|private.key|token|secret|passw|[\w+/-]{32})", re.I)


def without_tokens(text: str) -> str:
    """Two links that differed still do, since either may name a row."""
    return _TOKEN.sub(
        lambda found: f"{found[1]}{REMOVED}-{hashlib.sha256(found[2].encode()).hexdigest()[:4]}", text
    )


def without_secrets(place: Document, text: str) -> str:
    """Raises LeafwatchError for settings that are not understood, and so could hold anything."""
    toml = toml_files.parse(text, place)
    if _TELLING_COMMENT.search(text):
        toml = tomlkit.parse(tomlkit.dumps(toml.unwrap()))
    if place.name == SETTINGS_FILE:
        toml_files.validate(Settings, toml.unwrap(), place)
        _clear(toml)
    return tomlkit.dumps(toml)


def _clear(node: Any) -> None:
    for key, value in list(node.items() if isinstance(node, dict) else enumerate(node)):
        if isinstance(value, dict | list):
            _clear(value)
        elif isinstance(value, str) and (cleared := _cleared(key, value)) != value:
            node[key] = cleared


def _cleared(key: str | int, value: str) -> str:
    pasted = "PRIVATE KEY" in value or (key == "url" and not value.strip().lower().startswith("http"))
    if pasted or (key == "credentials" and not _names_a_file(value)):
        return REMOVED
    return without_tokens(_SIGN_IN.sub("", value))


def _names_a_file(value: str) -> bool:
    try:
        return value.endswith(".json") or Path(value).is_file()
    except OSError:
        return False
