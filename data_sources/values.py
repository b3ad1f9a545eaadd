"""Numbers, switches and text, as rigs write them."""

import math
import re
from typing import Any

MAX_TEXT = 200
# Firebase's own limit.
MAX_DEPTH = 32
_SWITCH_WORDS = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
# Neither database can store these.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def as_number(value: Any) -> float | None:
    """A finite number, or None."""
    kind = type(value)
    if kind is float:
        return float(value) if math.isfinite(value) else None
    if kind is int:
        return float(value) if abs(value) < 1e300 else None
    if kind is str and len(value) <= MAX_TEXT and _NUMBER.fullmatch(value.strip()):
        return as_number(float(value.strip()))
    return None


def as_switch(value: Any) -> bool | None:
    if isinstance(value, dict):
        value = value.get("on")
    return _SWITCH_WORDS.get((as_text(value) or "").strip().lower())


def as_text(value: Any, limit: int = MAX_TEXT) -> str | None:
    """Short text that can be stored, or None for anything empty or nested."""
    if not isinstance(value, (str, int, float)):
        return None
    text = str(value)[:limit]
    return (text if text.isprintable() else _UNSTORABLE.sub("\ufffd", text)) or None


def fits(node: dict[str, Any] | list[Any], depth: int = MAX_DEPTH) -> bool:
    """Whether a node nests no deeper than this."""
    values = node.values() if isinstance(node, dict) else node
    return depth > 0 and all(fits(value, depth - 1) for value in values if type(value) in (dict, list))
