"""Where settings and data live. Light to import, for commands that may need neither."""

import os
from pathlib import Path

from platformdirs import user_data_path

STORE_FILE = "leafwatch.db"
LOCKS_FOLDER = "locks"
DATABASE_VARIABLE = "LEAFWATCH_DATABASE_URL"


def home_folder() -> Path:
    return Path(os.environ.get("LEAFWATCH_HOME") or user_data_path("leafwatch", appauthor=False)).expanduser()


def postgres_url(folder: Path) -> str | None:
    """The database that stands in for the data folder. Any other folder, such as the demo's, has none."""
    url = os.environ.get(DATABASE_VARIABLE, "").strip()
    return url if url and folder.resolve() == home_folder().resolve() else None


def has_store(folder: Path) -> bool:
    return bool(postgres_url(folder)) or (folder / STORE_FILE).exists()
