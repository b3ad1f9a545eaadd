"""Gives stored frames their photos, from a folder or a bucket."""

from collections.abc import Callable

from data_sources.source import PhotoSource
from greenhouse.intake.photo_fetching import fetch_photo, forget_misses, wanted_photos
from greenhouse.intake.samples import Tally
from greenhouse.store import Store


def import_photos(
    store: Store, source: PhotoSource, crop: str, now: int, on_photo: Callable[[Tally], None]
) -> Tally:
    """Looks here once for the photo of every frame that lacks one."""
    tally = Tally()
    forget_misses(store)
    while wanted := wanted_photos(store, now, limit=100):
        for photo in wanted:
            tally.photos += fetch_photo(store, source, photo, crop, now)
            on_photo(tally)
    return tally
