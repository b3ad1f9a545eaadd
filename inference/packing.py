"""Saves a record as JSON fields beside plain arrays. Never a pickle, so loading one runs no code."""

import io
import json
from typing import Any

import numpy as np


def pack(fields: dict[str, Any]) -> bytes:
    arrays: dict[str, Any] = {name: value for name, value in fields.items() if isinstance(value, np.ndarray)}
    plain = json.dumps({name: value for name, value in fields.items() if name not in arrays})
    packed = io.BytesIO()
    np.savez_compressed(packed, json=np.frombuffer(plain.encode(), np.uint8), **arrays)
    return packed.getvalue()


def unpack(packed: bytes) -> dict[str, Any]:
    """The fields given to `pack`, with lists as tuples."""
    with np.load(io.BytesIO(packed)) as archive:
        arrays = dict(archive)
    plain = json.loads(arrays.pop("json").tobytes())
    return arrays | {
        name: tuple(value) if isinstance(value, list) else value for name, value in plain.items()
    }
