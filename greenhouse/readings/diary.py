"""The care diary: what was done to the plants, and when."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from greenhouse.errors import LeafwatchError
from greenhouse.store import Store
from greenhouse.store.care_schema import diary
from greenhouse.times import from_seconds, to_seconds

Care = Literal["watered", "fed", "sprayed", "pruned", "moved_camera"]
CARE_NAMES: dict[Care, str] = {
    "watered": "Watered",
    "fed": "Fed",
    "sprayed": "Sprayed",
    "pruned": "Pruned",
    "moved_camera": "Moved the camera",
}
MAX_NOTE = 300

_ENTRIES = diary.select().where(~diary.c.removed).order_by(diary.c.time.desc(), diary.c.id.desc())


@dataclass(frozen=True)
class Entry:
    id: int
    time: datetime
    care: Care
    note: str

    @property
    def name(self) -> str:
        return CARE_NAMES[self.care]


def add_entry(
    store: Store, care: Care, now: datetime, *, time: datetime | None = None, note: str = ""
) -> None:
    if time and time > now:
        raise LeafwatchError("That time is still to come; choose an earlier one, or leave it empty for now.")
    if len(note) > MAX_NOTE:
        raise LeafwatchError(f"A note holds up to {MAX_NOTE} characters; shorten it.")
    text = " ".join(note.replace("\0", "").split())
    with store.write() as connection:
        connection.execute(diary.insert().values(time=to_seconds(time or now), care=care, note=text))


def remove_entry(store: Store, entry_id: int) -> None:
    with store.write() as connection:
        connection.execute(diary.update().where(diary.c.id == entry_id).values(removed=True))


def entries(store: Store, start: datetime, end: datetime, limit: int | None = None) -> list[Entry]:
    """Newest first. The range is inclusive."""
    return _load(store, _ENTRIES.where(diary.c.time.between(to_seconds(start), to_seconds(end))).limit(limit))


def latest_entry(store: Store, care: Care, until: datetime) -> Entry | None:
    found = _load(store, _ENTRIES.where(diary.c.care == care, diary.c.time <= to_seconds(until)).limit(1))
    return found[0] if found else None


def _load(store: Store, query: Any) -> list[Entry]:
    with store.read() as connection:
        return [
            Entry(row.id, from_seconds(row.time), row.care, row.note) for row in connection.execute(query)
        ]
