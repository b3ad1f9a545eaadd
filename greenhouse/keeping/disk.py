"""What takes the disk, and when it will be full. From a few small reads, however long the history is."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from greenhouse.config.settings import Storage
from greenhouse.folder.swapping import COPIES_FOLDER
from greenhouse.keeping.room import free_bytes, reusable_bytes, size_in_words, stored_bytes
from greenhouse.store import Store
from greenhouse.store.keeping_schema import daily_backups
from greenhouse.store.schema import devices, photos, pictures, series
from greenhouse.times import DAY, to_seconds

# A reading with its share of samples and rollups, and a frame's diagnosis and observation.
READING_BYTES, FRAME_BYTES = 60, 6000
RECENT = 7 * DAY
PHOTOS_WEIGHED = 300
FURTHEST_FORECAST = timedelta(days=3650)


@dataclass(frozen=True, kw_only=True)
class DiskUse:
    """In bytes."""

    # An estimate, once there are more than PHOTOS_WEIGHED.
    photos: int
    records: int
    # Backups and copies on the same disk.
    copies: int
    # None for PostgreSQL, whose disk cannot be seen from here.
    free: int | None
    # Inside the store, left by thinning.
    reusable: int
    growth_a_day: float

    @property
    def total(self) -> int:
        return self.photos + self.records + self.reusable + self.copies

    @property
    def time_left(self) -> timedelta | None:
        """None if it is unknown, or beyond FURTHEST_FORECAST."""
        if self.free is None or not self.growth_a_day:
            return None
        days = (self.free + self.reusable) / self.growth_a_day
        return timedelta(days=days) if days < FURTHEST_FORECAST.days else None


def disk_use(store: Store, storage: Storage, now: datetime) -> DiskUse:
    seconds, home = to_seconds(now), store.home
    with store.read() as connection:
        stored = stored_bytes(connection)
        # Hashes are as good as random, so the first few are a fair sample.
        mean = _mean_size(connection, sa.select(photos.c.hash).order_by(photos.c.hash))
        held = connection.execute(sa.select(sa.func.count()).select_from(photos)).scalar_one()
        growth = _readings_a_day(connection, seconds) * READING_BYTES
        growth += _picture_bytes_a_day(connection, storage.thin_after_days, seconds)
        copies, free, reusable = 0, None, 0
        if connection.dialect.name == "sqlite":
            beside = connection.scalars(sa.select(daily_backups.c.size).filter_by(on_other_disk=False)).all()
            kept = (path.stat().st_size for path in (home / COPIES_FOLDER).rglob("*") if path.is_file())
            copies, free, reusable = sum(beside) + sum(kept), free_bytes(home), reusable_bytes(connection)
            if beside and storage.backup_folder:
                growth *= 1 + storage.backups_kept
    in_photos = min(round(mean * held), stored)
    return DiskUse(
        photos=in_photos,
        records=stored - in_photos,
        copies=copies,
        free=free,
        reusable=reusable,
        growth_a_day=growth,
    )


def outlook(use: DiskUse, now: datetime) -> str:
    growth = (
        f"grows by about {size_in_words(use.growth_a_day)} a day" if use.growth_a_day else "is not growing"
    )
    taken = f"Leafwatch takes {size_in_words(use.total)} and {growth}."
    if use.free is None:
        return f"{taken} PostgreSQL does not tell its free space, so watch that on its server."
    free = f"{taken} The disk has {size_in_words(use.free)} free"
    if use.time_left is not None:
        full = now + use.time_left
        return f"{free}, and at this rate is full around {full.day} {full:%B %Y}."
    return f"{free}, enough for over ten years at this rate." if use.growth_a_day else f"{free}."


def _readings_a_day(connection: sa.Connection, now: int) -> float:
    live = sa.select(devices.c.interval_seconds).join(series).where(series.c.last_time >= now - RECENT)
    return sum(DAY / max(1, interval) for interval in connection.scalars(live))


def _picture_bytes_a_day(connection: sa.Connection, thin_after_days: int | None, now: int) -> float:
    first = connection.scalar(sa.select(sa.func.min(pictures.c.time)).filter_by(kind="frame")) or now
    days = min(max(now - first, DAY), RECENT) / DAY
    taken, held = _week_until(connection, now)
    # Once thinning has begun, what lasts of a day is what it leaves.
    if thin_after_days:
        thin_until = now - (thin_after_days + 1) * DAY
        taken_then, held_then = _week_until(connection, thin_until)
        if taken_then:
            held = min(held, taken * held_then / taken_then)
    newest = sa.select(pictures.c.photo).where(pictures.c.kind == "frame", pictures.c.photo.is_not(None))
    mean = _mean_size(connection, newest.order_by(pictures.c.time.desc()))
    return (taken * FRAME_BYTES + held * mean) / days


def _week_until(connection: sa.Connection, end: int) -> tuple[float, float]:
    """Its pictures, and their photos."""
    held = sa.func.count(pictures.c.photo.distinct()) + sa.func.count(pictures.c.labelled_photo.distinct())
    week = pictures.c.kind.in_(("frame", "upload")), pictures.c.time.between(end - RECENT, end)
    taken, photos_held = connection.execute(sa.select(sa.func.count(), held).where(*week)).one()
    return taken, photos_held


def _mean_size(connection: sa.Connection, hashes: sa.Select[str]) -> float:
    weighed = photos.c.hash.in_(hashes.limit(PHOTOS_WEIGHED).correlate(None))
    return float(connection.scalar(sa.select(sa.func.avg(sa.func.length(photos.c.jpeg))).where(weighed)) or 0)
