"""Stored heads and observations are zip archives, whose checksums show any damage."""

import io
from collections.abc import Callable
from typing import TypeVar
from zipfile import ZipFile

Record = TypeVar("Record")


def unpacked(load: Callable[[bytes], Record], data: bytes | None) -> Record | None:
    """None if it is missing or damaged."""
    if not data:
        return None
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            # NumPy may stop reading short of a checksum.
            return None if archive.testzip() else load(data)
    except MemoryError:
        raise
    except Exception:
        # Zip, zlib, NumPy and JSON each have errors of their own for damage.
        return None
