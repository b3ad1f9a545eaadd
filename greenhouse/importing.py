"""Takes in a database export. Importing one again changes nothing, unless its zone is being corrected."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from data_sources.export_file import EXPORT_AGAIN, read_export
from data_sources.keys import children
from data_sources.reader import read_feed
from data_sources.source import PhotoSource, SourceError
from greenhouse.alerting.records import recheck_soon
from greenhouse.corrections import follow_settings
from greenhouse.discovery.describing import describe_layout
from greenhouse.discovery.layouts import discover
from greenhouse.frame_intake import add_captures, read_notices
from greenhouse.home import home_folder
from greenhouse.mappings import mapping_for_export
from greenhouse.photo_fetching import fetch_photo, forget_misses, wanted_photos
from greenhouse.sample_intake import Origin, Tally, add_samples
from greenhouse.settings import Settings
from greenhouse.store import Store

# From each spot of a list. The file is in memory, so a closer look costs little.
SAMPLED_ROWS = 200


@dataclass
class ImportTally(Tally):
    # Sentences: what was found, what is ambiguous, and where to correct it.
    findings: list[str] = field(default_factory=list)


def import_export(store: Store, path: Path, settings: Settings, now: int) -> ImportTally:
    """Raises SourceError for a file that cannot be used, and then stores none of it."""
    tree = read_export(path)
    if tree.root in (None, {}):
        return ImportTally(findings=["No data yet: the database was empty."])
    found = discover(tree, settings.rig_zone, now, SAMPLED_ROWS)
    mapping = mapping_for_export(home_folder(), path, found)
    if not any(tree.get(each) is not None for each in mapping.layout.paths):
        raise SourceError(" ".join(["The file holds no readings and no photos;", EXPORT_AGAIN, *found.notes]))
    mapping.save()

    reading_as = Origin.of("", mapping.layout, settings)
    layout = reading_as.layout
    timeless = [feed for feed in layout.readings if feed.shape == "latest" and not feed.time]
    samples = [(feed, read_feed(tree, feed, now)) for feed in layout.readings if feed not in timeless]
    accounts = sorted({sample.device for feed, own in samples if feed.for_each for sample in own})
    # All of one rig's exports share a clock, so a corrected zone applies to them all.
    origin = Origin.of(" ".join(["exports of", mapping.path.stem, *accounts]), mapping.layout, settings)
    findings = [*describe_layout(layout), *mapping.notes]
    for feed in timeless:
        findings.append(
            f"Not imported, as nothing says when they were measured: {', '.join(feed.fields)} in "
            f"/{feed.path}. `leafwatch connect` records them as they change."
        )
    findings.append(mapping.advice)
    tally = ImportTally(moved=follow_settings(store, origin, now), findings=findings)
    with store.write() as connection:
        for feed, own in samples:
            add_samples(connection, own, feed, origin, now, tally)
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
