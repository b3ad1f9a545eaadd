"""A Realtime Database export: the JSON file that the Firebase console saves. It is never held whole."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from data_sources.json_pages import EXPORT_AGAIN, Branch, Page, cut_into_pages
from data_sources.keys import children, key_order
from data_sources.layout import join
from data_sources.memory import keys_between
from data_sources.source import SourceError

MAX_EXPORT_BYTES = 1_000_000_000
RECENT_PAGES = 4


class ExportTree:
    def __init__(self, root: Branch) -> None:
        self._root = root
        self._merged = lru_cache(RECENT_PAGES)(_merged)

    def get(self, path: str) -> Any:
        return self._whole(self._node(path))

    def has(self, path: str) -> bool:
        return self._node(path) is not None

    def first(self, path: str, count: int, start_at: str | None = None) -> dict[str, Any]:
        rows = islice(self._children(self._node(path), start_at, None), count)
        return {key: self._whole(child) for key, child in rows}

    def last(self, path: str, count: int, end_at: str | None, start_at: str | None = None) -> dict[str, Any]:
        rows = list(islice(self._children(self._node(path), start_at, end_at, step=-1), count))
        return {key: self._whole(child) for key, child in reversed(rows)}

    def outline(self, path: str) -> Any:
        node = self._node(path)
        if isinstance(node, Branch | dict | list):
            return {key: True for key, _ in self._children(node, None, None)}
        return node

    def records(self, path: str, levels: int = 0) -> Iterator[tuple[str, Any]]:
        """A list's records in key order, from under this many levels of dates, which go before each key."""
        return self._records(self._node(path), "", levels)

    def _records(self, node: Any, day: str, levels: int) -> Iterator[tuple[str, Any]]:
        for key, child in self._children(node, None, None):
            if levels:
                yield from self._records(child, join(day, key), levels - 1)
            else:
                yield f"{day}/{key}" if day else key, self._whole(child)

    def _node(self, path: str) -> Any:
        node: Any = self._root
        for key in filter(None, path.split("/")):
            pages = self._pages(node, key, key)
            node = next((page[key] for page in pages if key in page), None)
        return node

    def _whole(self, node: Any) -> Any:
        if type(node) is not Branch:
            return node
        return {key: self._whole(child) for key, child in self._children(node, None, None)}

    def _children(
        self, node: Any, low: str | None, high: str | None, step: int = 1
    ) -> Iterator[tuple[str, Any]]:
        for page in self._pages(node, low, high, step):
            for key in keys_between(page, low, high)[::step]:
                yield key, page[key]

    def _pages(self, node: Any, low: str | None, high: str | None, step: int = 1) -> Iterator[dict[str, Any]]:
        """Those that may hold keys in this range, each wholly before the next."""
        if not isinstance(node, Branch):
            yield children(node)
            return
        start, end = (None if key is None else key_order(key) for key in (low, high))
        wanted = [
            (place, page)
            for place, page in enumerate(node.pages)
            if not (start and page.high < start) and not (end and end < page.low)
        ]
        # Firebase writes keys in order. Where another program has not, pages overlap and are read together.
        groups: list[list[tuple[int, Page]]] = []
        reach = None
        for place, page in sorted(wanted, key=lambda each: each[1].low):
            if reach is None or page.low > reach:
                groups.append([])
            groups[-1].append((place, page))
            reach = max(reach or page.high, page.high)
        for group in groups[::step]:
            yield self._merged(tuple(page for _, page in sorted(group)))


def _merged(pages: tuple[Page, ...]) -> dict[str, Any]:
    rows: dict[str, Any] = {}
    for page in pages:
        rows |= page.load()
    return rows


@contextmanager
def open_export(path: Path) -> Iterator[ExportTree]:
    """Raises SourceError, on entering, for a file that is not whole."""
    with TemporaryFile() as scratch:
        try:
            if path.stat().st_size > MAX_EXPORT_BYTES:
                limit = f"{MAX_EXPORT_BYTES // 10**6:,} MB"
                raise SourceError(f"The file is over {limit}; read it live with `leafwatch connect`.")
            file = path.open("rb")
        except OSError as error:
            raise SourceError(f"The file cannot be opened ({error.strerror}); check its path.") from error
        try:
            with io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), newline="") as text:
                root = cut_into_pages(text, scratch)
        except UnicodeError as error:
            raise SourceError(f"The file is not JSON in UTF-8; {EXPORT_AGAIN}") from error
        yield ExportTree(root)
