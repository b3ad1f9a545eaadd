"""Where settings and data live. Light to import, for commands that may need neither."""

import os
from pathlib import Path

from platformdirs import user_data_path

STORE_FILE = "leafwatch.db"


def home_folder() -> Path:
    return Path(os.environ.get("LEAFWATCH_HOME") or user_data_path("leafwatch", appauthor=False)).expanduser()
