"""Where messages go. These addresses hold tokens, so they have a file of their own and are never shown."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from greenhouse.config.settings import WebAddress
from greenhouse.errors import LeafwatchError
from greenhouse.folder import toml_files
from greenhouse.folder.documents import RECIPIENTS_FILE, document
from greenhouse.folder.toml_files import Section
from greenhouse.notifying.sending import describe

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
    return toml_files.load(Recipients, document(home, RECIPIENTS_FILE))


def add_recipient(home: Path, audience: Audience, address: str) -> None:
    if describe(address.strip()) is None:
        raise LeafwatchError(
            "That is not an address that messages can go to; write it like one of the examples "
            "(a webhook starts with json:// or jsons://)."
        )
    _save(home, lambda old: {audience: tuple(dict.fromkeys([*old.of(audience), address.strip()]))})


def remove_recipient(home: Path, audience: Audience, address: str) -> None:
    _save(home, lambda old: {audience: [each for each in old.of(audience) if each != address]})


def set_heartbeat(home: Path, address: str | None) -> None:
    _save(home, lambda _: {"heartbeat": address})


def _save(home: Path, changes: Callable[[Recipients], dict[str, Any]]) -> None:
    toml_files.update(Recipients, document(home, RECIPIENTS_FILE), lambda: changes(load_recipients(home)))
