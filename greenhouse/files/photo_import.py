"""Takes in photos as a camera's frames. Each is stored as it is diagnosed, so an interruption loses none."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from data_sources.photo_times import written_time
from data_sources.source import SourceError
from data_sources.tables.choices import Choices
from data_sources.tables.dating import date_rows
from data_sources.tables.remarks import Remarks
from data_sources.values import as_text
from greenhouse.camera.rig_records import is_marked_copy
from greenhouse.config.settings import Settings
from greenhouse.files.held_frames import add_frame, frame_identity
from greenhouse.files.ledger import open_import, still_listed, sum_up, unfinished_import
from greenhouse.files.receipts import NOTHING_NEW, Receipt, span
from greenhouse.judging.examination import attach, examine
from greenhouse.readings.device_names import USUAL_CAMERA, key_of
from greenhouse.store import Store
from greenhouse.store.import_schema import imported_frames, imports
from greenhouse.store.schema import pictures
from greenhouse.wording import count
from inference import UnreadablePhotoError

# A file's name, and its path or content.
Photo = tuple[str, Path | bytes]


def import_frames(
    store: Store,
    name: str,
    photos: Sequence[Photo],
    choices: Choices,
    settings: Settings,
    now: int,
    on_photo: Callable[[int, int], None],
) -> Receipt:
    """`on_photo` is told how many are done, and of how many. Raises SourceError if none can be used."""
    remarks = Remarks()
    device = key_of(as_text(choices.device) or USUAL_CAMERA, settings)
    settings = settings.for_device(device)
    dated = _dated(photos, choices, settings, now, remarks)
    number, summary = unfinished_import(store, "photos", name), NOTHING_NEW
    moved = completed = unreadable = 0
    for done, (time, file, photo) in enumerate(dated):
        on_photo(done, len(dated))
        try:
            identity = frame_identity(device, as_text(file) or "photo", _digest(photo))
            stored = _stored(store, identity)
            examination = None if stored and stored.photo else examine(store, photo, settings.crop)
        except (UnreadablePhotoError, OSError):
            remarks.skip("file", "that cannot be read as a photo", file)
            unreadable += 1
            continue
        with store.write() as connection:
            if (
                stored
                and stored.brought_as == "photos"
                and stored.time != time
                and stored.file == identity["file"]
            ):
                connection.execute(pictures.update().where(pictures.c.id == stored.id).values(time=time))
                moved += 1
            elif examination is None:
                remarks.skip("photo", "stored before", file)
            elif stored:
                attach(connection, stored.id, examination)
                completed += 1
            else:
                number = number or open_import(connection, "photos", name, now)
                still_listed(connection, number)
                attach(connection, add_frame(connection, number, time=time, **identity), examination)
    if number:
        with store.write() as connection:
            own = (
                sa.select(pictures.c.time).join(imported_frames).where(imported_frames.c.import_id == number)
            )
            still_listed(connection, number)
            times = connection.scalars(own).all()
            summary = f"Added {count(len(times), 'frame')}, {span(times, settings.zone)}."
            sum_up(connection, number, summary)
    if unreadable == len(dated):
        advice = "A photo needs a date in its EXIF or in its name, such as 2026-06-01_08-00.jpg."
        raise SourceError(" ".join([*(remarks.skips or ["There are no photos in it."]), advice]))
    others = [f"Moved {count(moved, 'stored frame')} to the corrected time."] if moved else []
    if completed:
        others.append(
            f"Gave a photo to {count(completed, 'stored frame')}, which an undo leaves as they are."
        )
    return Receipt(number, " ".join([summary, *others] if number else others) or NOTHING_NEW, remarks)


def _dated(
    photos: Sequence[Photo], choices: Choices, settings: Settings, now: int, remarks: Remarks
) -> list[tuple[int, str, Path | bytes]]:
    """Oldest first."""
    raw = []
    for file, photo in photos:
        if is_marked_copy(file):
            remarks.skip("photo", "that the rig has drawn on", file)
        else:
            raw.append((file, photo))
    times = date_rows(
        [written_time(*photo) for photo in raw],
        [None] * len(raw),
        zone=ZoneInfo(choices.timezone) if choices.timezone else settings.zone,
        order=choices.dates,
        now=now,
        remarks=remarks,
        skip=lambda place, why: remarks.skip("photo", why, raw[place][0]),
    )
    dated = [(time, *photo) for time, photo in zip(times, raw, strict=True) if time]
    return sorted(dated, key=lambda each: each[:2])


def _digest(photo: Path | bytes) -> str:
    if isinstance(photo, bytes):
        return hashlib.sha256(photo).hexdigest()
    with photo.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _stored(store: Store, identity: dict[str, str]) -> Any:
    query = sa.select(*pictures.c["id", "time", "file", "photo"], imports.c.kind.label("brought_as")).where(
        pictures.c.device == identity["device"], pictures.c.key == identity["key"]
    )
    with store.read() as connection:
        return connection.execute(
            query.select_from(pictures.outerjoin(imported_frames).outerjoin(imports))
        ).first()
