"""Photos in the store, by the hash of their content."""

import hashlib
import io
from typing import TYPE_CHECKING

import sqlalchemy as sa

from greenhouse.store import Store
from greenhouse.store.schema import photos
from greenhouse.store.statements import insert_new

if TYPE_CHECKING:
    from PIL.Image import Image


def encode(photo: "Image") -> bytes:
    """A JPEG of a photo from `open_photo`, which has bounded its size and dropped its metadata."""
    buffer = io.BytesIO()
    photo.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()


def keep(connection: sa.Connection, jpeg: bytes) -> str:
    """Stores the photo once, and returns its hash."""
    digest = hashlib.sha256(jpeg).hexdigest()
    insert_new(connection, photos, [(digest, jpeg)])
    return digest


def load_photo(store: Store, digest: str) -> bytes | None:
    """The JPEG with this hash."""
    with store.read() as connection:
        jpeg: bytes | None = connection.scalar(sa.select(photos.c.jpeg).where(photos.c.hash == digest))
    return jpeg
