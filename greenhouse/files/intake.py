"""One way in for a file, from the command line and the browser alike."""

from dataclasses import replace
from pathlib import Path

from data_sources.tables.choices import Choices
from data_sources.tables.files import load_table
from greenhouse.config.settings import Settings
from greenhouse.files.receipts import Receipt
from greenhouse.store import Store


def import_file(
    store: Store, name: str, path: Path, choices: Choices, settings: Settings, now: int
) -> Receipt:
    """Raises SourceError for a file that cannot be used, and then stores none of it."""
    content = load_table(path)
    if content is not None:
        from greenhouse.files.table_import import import_table

        return import_table(store, name, content, choices, settings, now)
    from greenhouse.files.database_import import import_database

    if choices.timezone:
        settings = settings.model_copy(update={"rig_timezone": choices.timezone})
    receipt = import_database(store, name, path, settings, now)
    if replace(choices, timezone=None) != Choices():
        receipt.remarks.note("Only the zone can be chosen for a database's export; its mapping has the rest.")
    return receipt
