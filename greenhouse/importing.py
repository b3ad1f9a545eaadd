"""Takes in a database export. Importing one again changes nothing, unless its zone is being corrected."""

from collections.abc import Callable
from pathlib import Path

from data_sources.export_file import EXPORT_AGAIN, read_export
from data_sources.keys import children
from data_sources.layout import PLANTESA, Layout
from data_sources.reader import NodeReader
from data_sources.source import PhotoSource, SourceError
from greenhouse.alerting.records import recheck_soon
from greenhouse.corrections import follow_settings
from greenhouse.frame_intake import add_captures, read_notices
from greenhouse.photo_fetching import fetch_photo, forget_misses, wanted_photos
from greenhouse.sample_intake import Origin, Tally, add_samples
from greenhouse.settings import Settings
from greenhouse.store import Store


def import_export(store: Store, path: Path, settings: Settings, now: int, layout: Layout = PLANTESA) -> Tally:
    """Raises SourceError for a file that cannot be used, and then stores none of it."""
    tree = read_export(path)
    if tree.root not in (None, {}) and not any(children(tree.get(node)) for node in layout.paths):
        raise SourceError(f"The file has no /{layout.devices_path} and no camera lists; {EXPORT_AGAIN}")

    samples = NodeReader(layout).samples(tree.get(layout.devices_path), seen=None)
    # All of one rig's exports share a clock, so a corrected zone applies to them all.
    origin = Origin.of(
        " ".join(["exports of", *sorted(sample.device for sample in samples)]), layout, settings
    )
    tally = Tally(moved=follow_settings(store, origin, now))
    with store.write() as connection:
        add_samples(connection, samples, origin, now, tally)
        recheck_soon(connection)
        for camera_list in layout.camera_lists:
            add_captures(
                connection, children(tree.get(camera_list.path)).items(), camera_list, origin, now, tally
            )
    read_notices(store, tree, origin, now)
    return tally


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
