"""Photos in the store, by the hash of their content."""

import hashlib
import io
from typing import TYPE_CHECKING

import sqlalchemy as sa

from greenhouse.store import Store
from greenhouse.store.schema import photos
from greenhouse.store.statements import insert
from greenhouse.store.troubles import note_trouble

if TYPE_CHECKING:
    from PIL.Image import Image

DAMAGED = (
    "A stored photo is damaged, which is a sign of a failing disk or SD card; "
    "make a backup, and run `leafwatch doctor`."
)


def encode(photo: "Image") -> bytes:
    """A JPEG of a photo from `open_photo`, which has bounded its size and dropped its metadata."""
    buffer = io.BytesIO()
    photo.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()


def keep(connection: sa.Connection, jpeg: bytes) -> str:
    """Stores the photo once, mending a damaged copy, and returns its hash."""
    digest = hashlib.sha256(jpeg).hexdigest()
    new = insert(connection, photos).values(hash=digest, jpeg=jpeg)
    mend = {"set_": {"jpeg": new.excluded.jpeg}, "where": photos.c.jpeg != new.excluded.jpeg}
    connection.execute(new.on_conflict_do_update(index_elements=["hash"], **mend))
    return digest


def read_photo(connection: sa.Connection, digest: str | None) -> bytes | None:
    """The JPEG with this hash, if it is there and whole."""
    jpeg: bytes | None = connection.scalar(sa.select(photos.c.jpeg).where(photos.c.hash == digest))
    return jpeg if jpeg and hashlib.sha256(jpeg).hexdigest() == digest else None


def load_photo(store: Store, digest: str) -> bytes | None:
    """As `read_photo`, and any damage goes on screen."""
    with store.read() as connection:
        jpeg = read_photo(connection, digest)
        damaged = jpeg is None and connection.scalar(sa.select(sa.exists().where(photos.c.hash == digest)))
    if damaged:
        note_trouble(store, "photo", DAMAGED)
    return jpeg
