"""A database held in a dictionary, such as an export or a simulation."""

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
        keys = sorted(rows, key=key_order)
        if start_at is not None:
            bound = key_order(start_at)
            keys = [key for key in keys if key_order(key) >= bound]
        return {key: rows[key] for key in keys[:count]}

    def last(self, path: str, count: int, end_at: str) -> dict[str, Any]:
        rows = children(self.get(path))
        bound = key_order(end_at)
        ranks = sorted((rank, key) for key in rows if (rank := key_order(key)) <= bound)
        return {key: rows[key] for _, key in ranks[-count:]}
