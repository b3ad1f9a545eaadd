"""Drops the photos of old frames, and keeps their figures. Only for those who ask for it."""

from datetime import datetime, time, timedelta, tzinfo
from typing import Any

import sqlalchemy as sa

from greenhouse.store import Store
from greenhouse.store.review_schema import case_pictures, cases, decisions
from greenhouse.store.schema import diagnoses, photo_retries, photos, pictures
from greenhouse.times import DAY, from_seconds, to_seconds

# Short transactions leave room for the recorder and for uploads.
BATCH = 200

_FRAME = pictures.c.kind == "frame"
_WANTED_BY_A_PERSON = sa.exists().where(
    case_pictures.c.picture_id == pictures.c.id,
    case_pictures.c.case_id == cases.c.id,
    cases.c.cause.is_not(None) | sa.exists().where(decisions.c.case_id == cases.c.id),
)


def thin_frames(store: Store, after_days: int, zone: tzinfo, now: datetime) -> int:
    """Gives the number thinned. One frame a day stays for each camera, for comparisons and time-lapses."""
    with store.read() as connection:
        until = _old_until(connection, after_days, to_seconds(now))
    thinned, start = 0, 0
    while True:
        with store.read() as connection:
            held = sa.select(pictures.c.time).where(_FRAME, pictures.c.photo.is_not(None))
            first = connection.scalar(held.where(pictures.c.time >= start).order_by(pictures.c.time).limit(1))
            if first is None:
                return thinned
            midnight = datetime.combine(from_seconds(first).astimezone(zone).date(), time(), zone)
            start = max(first + 1, to_seconds(midnight + timedelta(days=1)))
            if start > until:
                return thinned
            spare = _spare_frames(connection, to_seconds(midnight), start)
        for index in range(0, len(spare), BATCH):
            with store.write() as connection:
                thinned += _drop_photos(connection, spare[index : index + BATCH])


def _old_until(connection: sa.Connection, after_days: int, now: int) -> int:
    """Counts only days that have frames, so a clock that jumps ahead cannot make recent photos old."""
    until = now
    for _ in range(after_days):
        earlier = sa.select(sa.func.max(pictures.c.time)).where(_FRAME, pictures.c.time <= until)
        if (latest := connection.scalar(earlier)) is None:
            return 0
        until = latest - DAY
    return min(until, now - after_days * DAY)


def _spare_frames(connection: sa.Connection, start: int, end: int) -> list[int]:
    """All of the day's but each camera's readable one that is nearest to noon."""
    query = (
        sa.select(pictures.c.id, pictures.c.device, _WANTED_BY_A_PERSON.label("wanted"))
        .join(diagnoses)
        .where(_FRAME, pictures.c.photo.is_not(None), pictures.c.time >= start, pictures.c.time < end)
        .order_by(~diagnoses.c.measurable, sa.func.abs(pictures.c.time - (start + DAY // 2)), pictures.c.id)
    )
    frames = connection.execute(query).all()
    kept = {frame.device: frame.id for frame in reversed(frames)}
    return [frame.id for frame in frames if not frame.wanted and frame.id != kept[frame.device]]


def _drop_photos(connection: sa.Connection, picture_ids: list[int]) -> int:
    # Asked again, since a case may have been decided since they were chosen.
    still_spare = sa.select(*pictures.c["id", "photo", "labelled_photo"]).where(
        pictures.c.id.in_(picture_ids), ~_WANTED_BY_A_PERSON
    )
    frames = connection.execute(still_spare).all()
    ids = [frame.id for frame in frames]
    emptied: dict[str, Any] = {"photo": None, "labelled_photo": None, "thinned": True}
    connection.execute(pictures.update().where(pictures.c.id.in_(ids)).values(emptied))
    connection.execute(photo_retries.delete().where(photo_retries.c.picture_id.in_(ids)))
    digests = {digest for frame in frames for digest in frame[1:] if digest}
    unused = (~sa.exists().where(pictures.c[role] == photos.c.hash) for role in ("photo", "labelled_photo"))
    connection.execute(photos.delete().where(photos.c.hash.in_(digests), *unused))
    return len(frames)
