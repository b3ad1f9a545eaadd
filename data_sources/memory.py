"""A database held in a dictionary, such as an export or a simulation."""

from bisect import bisect_left, bisect_right
from typing import Any

from data_sources.keys import children, key_order


class MemoryTree:
    def __init__(self, root: Any) -> None:
        self.root = root

    def get(self, path: str) -> Any:
        node = self.root
        for key in filter(None, path.split("/")):
            node = children(node).get(key)
        return node

    def first(self, path: str, count: int, start_at: str | None = None) -> dict[str, Any]:
        rows = children(self.get(path))
        return {key: rows[key] for key in keys_between(rows, start_at, None)[:count]}

    def last(self, path: str, count: int, end_at: str | None, start_at: str | None = None) -> dict[str, Any]:
        rows = children(self.get(path))
        return {key: rows[key] for key in keys_between(rows, start_at, end_at)[-count:]}

    def outline(self, path: str) -> Any:
        node = self.get(path)
        return dict.fromkeys(children(node), True) if isinstance(node, dict | list) else node


def keys_between(rows: dict[str, Any], low: str | None, high: str | None) -> list[str]:
    """In the server's order, with both ends."""
    keys = sorted(rows, key=key_order)
    start = 0 if low is None else bisect_left(keys, key_order(low), key=key_order)
    end = None if high is None else bisect_right(keys, key_order(high), key=key_order)
    return keys[start:end]
