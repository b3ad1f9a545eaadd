"""Where messages go. These addresses hold tokens, so they have a file of their own and are never shown."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from greenhouse import toml_files
from greenhouse.errors import LeafwatchError
from greenhouse.notifying.sending import describe
from greenhouse.settings import WebAddress
from greenhouse.toml_files import Section

RECIPIENTS_FILE = "notifications.toml"

Audience = Literal["growers", "agronomists"]


class Recipients(Section):
    """Apprise addresses."""

    growers: tuple[str, ...] = ()
    agronomists: tuple[str, ...] = ()
    heartbeat: WebAddress | None = None

    def of(self, audience: Audience) -> tuple[str, ...]:
        return self.growers if audience == "growers" else self.agronomists


def recipient_id(address: str) -> str:
    return hashlib.sha256(address.encode()).hexdigest()[:16]


def load_recipients(home: Path) -> Recipients:
    path = home / RECIPIENTS_FILE
    # One written by hand is likely to be open to every account on the machine.
    with suppress(OSError):
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)
    return toml_files.load(Recipients, path)


def add_recipient(home: Path, audience: Audience, address: str) -> None:
    if describe(address.strip()) is None:
        raise LeafwatchError(
            "That is not an address that messages can go to; write it like one of the examples "
            "(a webhook starts with json:// or jsons://)."
        )
    _save(home, **{audience: tuple(dict.fromkeys([*load_recipients(home).of(audience), address.strip()]))})


def remove_recipient(home: Path, audience: Audience, address: str) -> None:
    _save(home, **{audience: [each for each in load_recipients(home).of(audience) if each != address]})


def set_heartbeat(home: Path, address: str | None) -> None:
    _save(home, heartbeat=address)


def _save(home: Path, **changes: Any) -> None:
    toml_files.update(Recipients, home / RECIPIENTS_FILE, changes)
