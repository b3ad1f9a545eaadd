"""Knows a table again, also when a logger has added rows since, so that a correction reaches all of it."""

import hashlib
from dataclasses import replace
from typing import Any

from data_sources.tables.choices import Choices
from greenhouse.config.settings import Settings
from greenhouse.store import Store
from greenhouse.store.import_schema import imports

REMEMBERED = ("timezone", "device", "dates", "decimal", "temperature_unit")


def digest_of(content: bytes, sheet: str) -> str:
    return hashlib.sha256(content).hexdigest() + sheet


def earlier_versions(store: Store, content: bytes, sheet: str) -> list[Any]:
    """The imports of this file or of its start, oldest first."""
    query = imports.select().where(imports.c.size <= len(content)).order_by(imports.c.size)
    with store.read() as connection:
        candidates = connection.execute(query).all()
    # One running hash, so that a year of daily imports reads the file once.
    start, read, found = hashlib.sha256(), 0, []
    for candidate in candidates:
        start.update(content[read : candidate.size])
        read = candidate.size
        if candidate.digest == start.hexdigest() + sheet:
            found.append(candidate)
    return sorted(found, key=lambda row: row.id)


def options_of(choices: Choices, settings: Settings) -> dict[str, Any]:
    chosen = {name: getattr(choices, name) for name in REMEMBERED}
    return chosen | {"columns": dict(choices.columns), "zone_used": choices.timezone or settings.timezone}


def with_earlier_choices(choices: Choices, options: dict[str, Any]) -> Choices:
    """Correcting one option must not undo the others."""
    return replace(choices, **{name: getattr(choices, name) or options[name] for name in REMEMBERED})
