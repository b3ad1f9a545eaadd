"""Follows a push list by key, which needs no index and downloads each record once."""

from typing import Any, NamedTuple

from data_sources.keys import key_order, push_id
from data_sources.source import Tree

PAGE_SIZE = 1000


class Page(NamedTuple):
    records: dict[str, Any]
    cursor: str | None
    more: bool


def next_page(tree: Tree, path: str, cursor: str | None, now: int) -> Page:
    """The records after `cursor`, and where to go on from."""
    rows = tree.first(path, PAGE_SIZE, cursor)
    more = len(rows) == PAGE_SIZE
    keys = sorted((key for key in rows if key != cursor), key=key_order)
    # A key typed by hand sorts after every push id to come, and a cursor left on it would hide them all.
    horizon = key_order(_horizon(now))
    settled = [key for key in keys if key_order(key) <= horizon]
    if settled:
        cursor = settled[-1]
    elif more:
        cursor = keys[-1]
    return Page({key: rows[key] for key in keys}, cursor, more)


def newest(tree: Tree, path: str, now: int) -> dict[str, Any]:
    """The latest record of a list under its key, or nothing."""
    return tree.last(path, 1, _horizon(now))


def _horizon(now: int) -> str:
    return push_id(now + 86400)
