"""Fetches each frame's photo once, newest first, and comes back later for those that are not there."""

import logging
from collections.abc import Collection
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from data_sources.source import PhotoSource, PhotoUnavailableError, SourceError
from greenhouse.errors import LeafwatchError
from greenhouse.photos import storing
from greenhouse.store import Store
from greenhouse.store.schema import photo_retries, pictures
from greenhouse.store.statements import upsert

SHORTEST_WAIT = 60
LONGEST_WAIT = 30 * 86400
EAGER_ATTEMPTS = 5

Role = Literal["photo", "labelled_photo"]

logger = logging.getLogger(__name__)


class Wanted(NamedTuple):
    picture_id: int
    time: int
    name: str
    attempts: int | None
    camera: str
    role: Role


def wanted_photos(store: Store, now: int, limit: int, cameras: Collection[str] | None = None) -> list[Wanted]:
    """The raw frames that are due, after the newest labelled photo: older ones of those are never shown."""
    # The sum keeps SQLite on the index by time.
    own = sa.true() if cameras is None else (pictures.c.device + "").in_(cameras)
    held = sa.select(pictures.c.time).where(
        pictures.c.kind == "frame", own, pictures.c.labelled_photo.is_not(None)
    )
    with store.read() as connection:
        newest_held = connection.scalar(held.order_by(pictures.c.time.desc()).limit(1)) or 0
        labelled = _due("labelled_photo", pictures.c.labelled_file, now)
        labelled = labelled.where(own, pictures.c.time > newest_held).limit(1)
        raw = _due("photo", pictures.c.file, now).where(own).limit(limit)
        return [
            *(Wanted._make((*row, "labelled_photo")) for row in connection.execute(labelled)),
            *(Wanted._make((*row, "photo")) for row in connection.execute(raw)),
        ]


def fetch_photo(store: Store, source: PhotoSource, wanted: Wanted, crop: str, now: int) -> bool:
    """Whether the photo was stored. Raises SourceError if the source as a whole fails."""
    # The model loads only once there is a photo to look at.
    from greenhouse.judging.examination import attach, examine
    from inference import UnreadablePhotoError, open_photo

    try:
        content = source.fetch(wanted.name)
        examination = examine(store, content, crop) if wanted.role == "photo" else None
        jpeg = examination.jpeg if examination else storing.encode(open_photo(content))
    except (PhotoUnavailableError, UnreadablePhotoError) as error:
        _try_later(store, wanted, str(error), now)
        return False
    except (SourceError, LeafwatchError):
        raise
    except Exception:
        # Decoders fail in ways of their own, and this photo must not stand in the way of the rest.
        logger.exception("A photo could not be examined.")
        _try_later(store, wanted, "The photo could not be examined; the server's log says why.", now)
        return False
    with store.write() as connection:
        if examination:
            attach(connection, wanted.picture_id, examination)
        else:
            digest = storing.keep(connection, jpeg)
            connection.execute(
                pictures.update().where(pictures.c.id == wanted.picture_id).values(labelled_photo=digest)
            )
        connection.execute(photo_retries.delete().filter_by(picture_id=wanted.picture_id, role=wanted.role))
    return True


def _try_later(store: Store, wanted: Wanted, problem: str, now: int) -> None:
    # The older a frame is, the less likely its photo is still to come.
    due = now + min(max((now - wanted.time) // 2, SHORTEST_WAIT), LONGEST_WAIT)
    retry = {"attempts": (wanted.attempts or 0) + 1, "due": due, "problem": problem}
    with store.write() as connection:
        upsert(connection, photo_retries, picture_id=wanted.picture_id, role=wanted.role, **retry)


def retry_recent(store: Store) -> None:
    """Makes the photos that have been missed only a few times due now."""
    with store.write() as connection:
        connection.execute(
            photo_retries.update().where(photo_retries.c.attempts < EAGER_ATTEMPTS).values(due=0)
        )


def forget_misses(store: Store) -> None:
    """For when the photos are to come from somewhere else."""
    with store.write() as connection:
        connection.execute(photo_retries.delete())


def _due(role: Role, name: sa.ColumnElement[Any], now: int) -> Any:
    retried = (photo_retries.c.picture_id == pictures.c.id) & (photo_retries.c.role == role)
    return (
        sa.select(pictures.c.id, pictures.c.time, name, photo_retries.c.attempts, pictures.c.device)
        .select_from(pictures.outerjoin(photo_retries, retried))
        .where(pictures.c.kind == "frame", pictures.c[role].is_(None), name.is_not(None), ~pictures.c.thinned)
        # One that was booked under a wrong clock may lie years ahead.
        .where(~sa.func.coalesce(photo_retries.c.due, 0).between(now + 1, now + LONGEST_WAIT))
        .order_by(pictures.c.time.desc())
    )
