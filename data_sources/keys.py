"""Realtime Database keys: their order, and the time inside a push id."""

import re
from typing import Any

PUSH_DIGITS = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"
_DIGIT_VALUES = {digit: value for value, digit in enumerate(PUSH_DIGITS)}
_PUSH_ID = re.compile(r"-[-\w]{19}", re.ASCII)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,9}")


def key_order(key: str) -> tuple[int, int, str]:
    """Sorts as the server does: 32-bit integers by value, then the rest as text."""
    if _INTEGER.fullmatch(key) and -(2**31) <= int(key) < 2**31:
        return 0, int(key), ""
    return 1, 0, key


def key_after(key: str) -> str:
    """The first key that could follow this one, since a query's bounds are inclusive."""
    is_text, number, _ = key_order(key)
    if is_text:
        return f"{key} "
    # The space is the first of all text.
    return str(number + 1) if number + 1 < 2**31 else " "


def push_id(seconds: float, suffix: str = "-" * 12) -> str:
    """The push id of a record that arrives at this time."""
    milliseconds = round(seconds * 1000)
    return "".join(PUSH_DIGITS[milliseconds >> shift & 63] for shift in range(42, -1, -6)) + suffix


def push_time(key: str) -> int | None:
    """When the record under this key arrived, or None if the key is not a push id."""
    if not _PUSH_ID.fullmatch(key):
        return None
    milliseconds = 0
    for digit in key[:8]:
        milliseconds = milliseconds * 64 + _DIGIT_VALUES[digit]
    return milliseconds // 1000


def children(node: Any) -> dict[str, Any]:
    """A node's children. The server sends a node with counted keys as an array with holes."""
    if isinstance(node, list):
        return {str(index): child for index, child in enumerate(node) if child is not None}
    return node if isinstance(node, dict) else {}
