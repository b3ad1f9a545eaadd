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
        return {key: rows[key] for key in _between(rows, start_at, None)[:count]}

    def last(self, path: str, count: int, end_at: str | None, start_at: str | None = None) -> dict[str, Any]:
        rows = children(self.get(path))
        return {key: rows[key] for key in _between(rows, start_at, end_at)[-count:]}

    def outline(self, path: str) -> Any:
        node = self.get(path)
        return dict.fromkeys(children(node), True) if isinstance(node, dict | list) else node


def _between(rows: dict[str, Any], low: str | None, high: str | None) -> list[str]:
    ranks = sorted((key_order(key), key) for key in rows)
    start = 0 if low is None else bisect_left(ranks, (key_order(low), low))
    end = None if high is None else bisect_right(ranks, (key_order(high), high))
    return [key for _, key in ranks[start:end]]
