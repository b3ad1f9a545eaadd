"""Takes in a database's export, and notes which samples and frames were new so that it can be undone."""

from pathlib import Path

import sqlalchemy as sa

from data_sources.tables.remarks import Remarks
from greenhouse.files.ledger import open_import, sum_up
from greenhouse.files.receipts import Receipt, describe
from greenhouse.importing import import_export
from greenhouse.settings import Settings
from greenhouse.store import Store
from greenhouse.store.import_schema import imported_frames, imported_samples
from greenhouse.store.schema import pictures, samples
from greenhouse.store.statements import insert_new

# By their source, since a recorder may be adding its own meanwhile.
_EXPORTS = "exports of"
_SAMPLES = sa.select(samples.c.source, samples.c.key).where(samples.c.source.startswith(_EXPORTS))
_FRAMES = sa.select(pictures.c.id).where(pictures.c.source.startswith(_EXPORTS))


def import_database(store: Store, name: str, path: Path, settings: Settings, now: int) -> Receipt:
    with store.read() as connection:
        old_samples, old_frames = _from_exports(connection)
    tally = import_export(store, path, settings, now)
    number, summary = None, describe(tally)
    with store.write() as connection:
        all_samples, all_frames = _from_exports(connection)
        new_samples, new_frames = all_samples - old_samples, all_frames - old_frames
        if new_samples or new_frames:
            number = open_import(connection, "database", name, now)
            insert_new(connection, imported_samples, [(*sample, number) for sample in new_samples])
            insert_new(connection, imported_frames, [(*frame, number) for frame in new_frames])
            sum_up(connection, number, summary)
    return Receipt(number, summary, Remarks(tally.findings))


def _from_exports(connection: sa.Connection) -> list[set[tuple[object, ...]]]:
    return [set(map(tuple, connection.execute(query))) for query in (_SAMPLES, _FRAMES)]
