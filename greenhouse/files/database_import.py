"""Takes in a database's export. Importing one again changes nothing, unless its zone is being corrected."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TypeVar

import sqlalchemy as sa

from data_sources.export_file import ExportTree, open_export
from data_sources.json_pages import EXPORT_AGAIN
from data_sources.layout import Feed
from data_sources.reader import read_feed, read_record
from data_sources.records import Sample
from data_sources.source import SourceError
from data_sources.tables.remarks import Remarks
from greenhouse.config.settings import Settings
from greenhouse.discovery.describing import describe_layout
from greenhouse.discovery.layouts import discover
from greenhouse.discovery.mappings import Mapping, mapping_for_export
from greenhouse.files.ledger import open_import, still_listed, sum_up, unfinished_import
from greenhouse.files.receipts import NOTHING_NEW, Receipt, describe
from greenhouse.folder.home import home_folder
from greenhouse.intake.corrections import follow_settings
from greenhouse.intake.frames import add_captures, read_notices
from greenhouse.intake.samples import MAX_DEVICES, MAX_KEY_BYTES, MAX_SENSORS, Origin, Tally, add_samples
from greenhouse.store import Store
from greenhouse.store.import_schema import imported_frames, imported_samples
from greenhouse.store.schema import pictures
from greenhouse.store.statements import insert_new
from greenhouse.wording import count

# From each spot of a list. The file is at hand, so a closer look costs little.
SAMPLED_ROWS = 200
# Stored in one transaction. The recorder gets its turn while the next are read.
RECORDS_AT_ONCE = 10_000

Item = TypeVar("Item")


def import_database(store: Store, name: str, path: Path, settings: Settings, now: int) -> Receipt:
    """Raises SourceError for a file that cannot be used, and then stores none of it."""
    with open_export(path) as tree:
        if not tree.outline(""):
            return Receipt(None, NOTHING_NEW, Remarks(["No data yet: the database was empty."]))
        mapping = _mapping(tree, path, settings, now)
        feeds = Origin.of("", mapping.layout, settings).layout.readings
        timeless = [feed for feed in feeds if feed.shape == "latest" and not feed.time]
        dated = [feed for feed in feeds if feed not in timeless]
        accounts = {each.device for feed in dated if feed.for_each for each in read_feed(tree, feed, now)}
        # All of one rig's exports share a clock, so a corrected zone applies to them all.
        source = " ".join(["exports of", mapping.path.stem, *sorted(accounts)])
        source = source.encode()[:MAX_KEY_BYTES].decode(errors="ignore")
        origin = Origin.of(source, mapping.layout, settings)
        taking = _Taking(store, name, origin, now)
        for feed in dated:
            taking.readings(tree, feed)
        taking.frames(tree)
        read_notices(store, tree, origin, now)
    remarks = Remarks([*_left_out(taking.tally), *describe_layout(origin.layout), *mapping.notes])
    for feed in timeless:
        remarks.note(
            f"Not imported, as nothing says when they were measured: {', '.join(feed.fields)} in "
            f"/{feed.path}. `leafwatch connect` records them as they change."
        )
    remarks.note(mapping.advice)
    return Receipt(taking.number, taking.finish(), remarks)


def _mapping(tree: ExportTree, path: Path, settings: Settings, now: int) -> Mapping:
    found = discover(tree, settings.rig_zone, now, SAMPLED_ROWS)
    mapping = mapping_for_export(home_folder(), path, found)
    if not any(map(tree.has, mapping.layout.paths)):
        raise SourceError(" ".join(["The file holds no readings and no photos;", EXPORT_AGAIN, *found.notes]))
    shared = (feed for feed in mapping.layout.readings if feed.device_field)
    mapping.save()
    if len({each.device for feed in shared for each in read_feed(found.sample, feed, now)}) > MAX_DEVICES:
        raise SourceError(
            f"The file names over {MAX_DEVICES} devices; correct device_field in {mapping.path}"
        )
    return mapping


def _left_out(tally: Tally) -> Iterator[str]:
    if tally.doubled:
        yield f"Left out {count(tally.doubled, 'reading')} for a moment at which the sensor already had one."
    if tally.past_limits:
        yield (
            f"Left out {count(tally.past_limits, 'reading')} past the limits of {MAX_SENSORS} sensors "
            f"a device and {MAX_DEVICES} devices."
        )


class _Taking:
    """Each transaction notes what it added, so an import that is cut short can be undone or run again."""

    def __init__(self, store: Store, name: str, origin: Origin, now: int) -> None:
        self._store, self._name, self._origin, self._now = store, name, origin, now
        self.tally = Tally(moved=follow_settings(store, origin, now))
        self.number = self._resumed = unfinished_import(store, "database", name)

    def readings(self, tree: ExportTree, feed: Feed) -> None:
        samples: Iterable[Sample]
        if feed.shape == "latest":
            samples = read_feed(tree, feed, self._now)
        else:
            records = tree.records(feed.path, feed.date_levels if feed.shape == "days" else 0)
            samples = (read_record(feed, key, record, self._now) for key, record in records)
        for batch in _batches(samples):
            with self._writing() as connection:
                if keys := add_samples(connection, batch, feed, self._origin, self._now, self.tally):
                    source, number = self._origin.name, self._listed(connection)
                    insert_new(connection, imported_samples, [(source, key, number) for key in keys])

    def frames(self, tree: ExportTree) -> None:
        for camera_list in self._origin.layout.camera_lists:
            for batch in _batches(tree.records(camera_list.path)):
                with self._writing() as connection:
                    last_id = connection.scalar(sa.select(sa.func.max(pictures.c.id))) or 0
                    add_captures(connection, batch, camera_list, self._origin, self._now, self.tally)
                    # By their source too, since a recorder may be adding its own meanwhile.
                    new = (pictures.c.id > last_id) & (pictures.c.source == self._origin.name)
                    if connection.scalar(sa.select(sa.exists().where(new))):
                        rows = sa.select(pictures.c.id, sa.literal(self._listed(connection))).where(new)
                        connection.execute(
                            imported_frames.insert().from_select(imported_frames.c.keys(), rows)
                        )

    def finish(self) -> str:
        summary = describe(self.tally)
        if self._resumed:
            summary = f"Finished an import that was stopped. {summary.removeprefix(NOTHING_NEW)}".strip()
        if self.number:
            with self._writing() as connection:
                sum_up(connection, self.number, summary)
        return summary

    @contextmanager
    def _writing(self) -> Iterator[sa.Connection]:
        with self._store.write() as connection:
            if self.number:
                still_listed(connection, self.number)
            yield connection

    def _listed(self, connection: sa.Connection) -> int:
        self.number = self.number or open_import(connection, "database", self._name, self._now)
        return self.number


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, RECORDS_AT_ONCE)):
        yield batch
