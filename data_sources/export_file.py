"""A Realtime Database export: the JSON file that the Firebase console saves."""

import json
from pathlib import Path

from data_sources.memory import MemoryTree
from data_sources.source import SourceError
from data_sources.values import MAX_DEPTH

# The most that Firebase itself sends in one piece, and about twenty years of the rig's lists.
MAX_EXPORT_BYTES = 256_000_000
EXPORT_AGAIN = "choose Export JSON at the root of the database in the Firebase console."


def read_export(path: Path) -> MemoryTree:
    try:
        if path.stat().st_size > MAX_EXPORT_BYTES:
            raise SourceError(
                f"The file is over {MAX_EXPORT_BYTES // 10**6} MB; read it live with `leafwatch connect`."
            )
        return MemoryTree(json.loads(path.read_bytes()))
    except OSError as error:
        raise SourceError(f"The file cannot be opened ({error.strerror}); check its path.") from error
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise SourceError(f"The file is not whole JSON (see {place}); {EXPORT_AGAIN}") from error
    except RecursionError:
        raise SourceError(
            f"The file nests deeper than a database's {MAX_DEPTH} levels; {EXPORT_AGAIN}"
        ) from None
    except ValueError as error:
        raise SourceError(f"The file is not JSON in UTF-8; {EXPORT_AGAIN}") from error
