"""Numbers, switches and text, as rigs write them."""

import re
from typing import Any

MAX_TEXT = 200
LARGEST = 1e290
# Firebase's own limits.
MAX_DEPTH = 32
MAX_KEY = 768
_ON = "1 on true high open running active nyala hidup aktif encendido ligado an ein marche acceso"
_OFF = "0 off false low closed stopped inactive mati nonaktif apagado desligado aus arret spento"
_SWITCH_WORDS = dict.fromkeys(_ON.split(), True) | dict.fromkeys(_OFF.split(), False)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
# Neither database can store these.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def as_number(value: Any) -> float | None:
    """None for anything else, and for a number so large that sums of it would overflow."""
    kind = type(value)
    if kind is float or kind is int:
        return float(value) if -LARGEST < value < LARGEST else None
    if kind is str and len(value) <= MAX_TEXT and _NUMBER.fullmatch(value.strip()):
        return as_number(float(value.strip()))
    return None


def as_switch(value: Any) -> bool | None:
    return _SWITCH_WORDS.get((as_text(value) or "").strip().lower().removesuffix(".0"))


def as_text(value: Any, limit: int = MAX_TEXT) -> str | None:
    """Short text that can be stored, or None for anything empty or nested."""
    if not isinstance(value, (str, int, float)):
        return None
    return storable(str(value)[:limit]) or None


def storable(text: str) -> str:
    return text if text.isprintable() else _UNSTORABLE.sub("\ufffd", text)
