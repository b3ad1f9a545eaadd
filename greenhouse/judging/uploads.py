"""Photos that a grower brings."""

import hashlib
from datetime import datetime
from pathlib import Path

import sqlalchemy as sa
from PIL.Image import Image

from data_sources.values import as_text
from greenhouse.judging.examination import attach, examine
from greenhouse.photos.pictures import Picture, get_picture
from greenhouse.store import Store
from greenhouse.store.schema import pictures
from greenhouse.store.statements import insert
from greenhouse.times import to_seconds, utc_now

UPLOADS_DEVICE = "uploads"
MAX_NOTE = 2000


def save_upload(
    store: Store,
    photo: Path | bytes | Image,
    file: str,
    crop: str,
    *,
    plant: str | None = None,
    note: str | None = None,
    drawn: bool = False,
    now: datetime | None = None,
) -> Picture:
    """Diagnoses and stores a photo. The same photo and crop again give the same record.

    Raises UnreadablePhotoError.
    """
    examination = examine(store, photo, crop)
    key = f"{crop}:{hashlib.sha256(examination.jpeg).hexdigest()}"
    with store.write() as connection:
        added = connection.scalar(
            insert(connection, pictures)
            .values(
                kind="upload",
                device=UPLOADS_DEVICE,
                key=key,
                time=to_seconds(now or utc_now()),
                file=as_text(file) or "photo",
                drawn=drawn,
            )
            .on_conflict_do_nothing()
            .returning(pictures.c.id)
        )
        if added:
            attach(connection, added, examination)
        same = sa.select(pictures.c.id).where(pictures.c.device == UPLOADS_DEVICE, pictures.c.key == key)
        picture_id = connection.execute(same).scalar_one()
    if plant or note:
        annotate(store, picture_id, plant=plant, note=note)
    picture = get_picture(store, picture_id)
    assert picture is not None
    return picture


def annotate(store: Store, picture_id: int, *, plant: str | None = None, note: str | None = None) -> None:
    """Sets the plant or row, and the note. None leaves one as it is, and empty text clears it."""
    with store.write() as connection:
        connection.execute(
            pictures.update()
            .where(pictures.c.id == picture_id)
            .values(
                plant=pictures.c.plant if plant is None else as_text(plant.strip()),
                note=pictures.c.note if note is None else as_text(note.strip(), MAX_NOTE),
            )
        )
