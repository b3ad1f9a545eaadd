"""A small likeness of a database of any size: its nodes, and a few records from each of its lists."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from data_sources.clocks import EARLIEST
from data_sources.keys import children, key_order, push_id, push_time
from data_sources.layout import Shape, join
from data_sources.paging import DAY
from data_sources.reader import is_plausible
from data_sources.source import Tree
from data_sources.stamps import as_day, is_clock, is_day, standard_stamp, unprefixed
from data_sources.values import MAX_DEPTH, MAX_TEXT

MAX_NODES = 3000
MAX_CHILDREN = 300
# More children than this under random keys are records, not devices.
MAX_RANDOM_DEVICES = 50
# More numbered children than this are a list, whatever they hold.
MAX_NUMBERED_PARTS = 16
SPOTS = 8
SAMPLE_BYTES = 30_000
AT_ONCE = 8

# No database has such a key, but a file may. A mapping could not name it.
_NO_KEY = re.compile(r"[.$#\[\]/\x00-\x1f\x7f\ud800-\udfff]|^\*?$")
_NUMBERED = re.compile(r"(\D*)\d+", re.ASCII)
_RANDOM = re.compile(r"(?=.*\d)[-\w]{16,}", re.ASCII)
_LIST_NAME = re.compile(r"(log|reading|record|measurement)s?$|histor|riwayat", re.I)
_COUNTER = re.compile(r"(data|dato|reading|record|log|entry|sample|lectura|leitura|item)[-_ ]?", re.I)


@dataclass(frozen=True)
class Rows:
    """Some of a list's records, in key order. Under days, each key begins with its date."""

    shape: Shape
    records: dict[str, Any]
    date_levels: int = 1


@dataclass
class Sketch:
    # Dictionaries down to plain values and Rows.
    root: Any = None
    # Nodes that were not looked into, as there are too many or their keys are none.
    unexplored: list[str] = field(default_factory=list)


def sketch(tree: Tree, now: int, rows: int = 30) -> Sketch:
    """`rows` is how many records to take from each of a few spots in a list. Raises SourceError."""
    found = Sketch()
    holder: dict[str, Any] = {}
    level: list[tuple[dict[str, Any], str, str]] = [(holder, "", "")]
    room = MAX_NODES
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for _ in range(MAX_DEPTH + 1):
            found.unexplored += [path for _, _, path in level[room:]]
            level, room = level[:room], max(0, room - len(level))
            nodes = pool.map(_Sampler(tree, now, rows).look, [path for _, _, path in level])
            deeper = []
            for (parent, key, path), node in zip(level, nodes, strict=True):
                parent[key] = {} if isinstance(node, dict) else node
                for place, each in enumerate(sorted(children(node))):
                    if place >= MAX_CHILDREN or _NO_KEY.search(each) or len(each) > MAX_TEXT:
                        found.unexplored.append(join(path, each))
                    else:
                        deeper.append((parent[key], each, join(path, each)))
            level = deeper
    found.root = holder[""]
    return found


def as_tree(node: Any) -> Any:
    """A sketch with each list's records back in their places."""
    if not isinstance(node, Rows):
        return {key: as_tree(child) for key, child in node.items()} if isinstance(node, dict) else node
    tree: dict[str, Any] = {}
    for path, record in node.records.items():
        *days, key = path.split("/")
        reduce(lambda branch, day: branch.setdefault(day, {}), days, tree)[key] = record
    return tree


@dataclass(frozen=True)
class _Sampler:
    tree: Tree
    now: int
    rows: int

    def look(self, path: str) -> Any:
        """Rows, a plain value, or the keys of a node that is to be looked into."""
        # Listing a long list's keys costs a third of the list, so first ask for a key that only lists have.
        for low, high in (
            (str(EARLIEST), push_id(self.now + DAY)),
            (f"{EARLIEST}000", f"{self.now + DAY}000"),
            ("2010-", "2040-"),
        ):
            for key, record in self.tree.last(path, 1, high, low).items():
                if self._is_dated(key) and not self._holds_list(record):
                    return Rows("list", self._spread(path, key, record))
        node = self.tree.outline(path)
        if not isinstance(node, dict) or not node:
            return node
        keys = sorted(node, key=key_order)
        if days := self._days(path, keys):
            return days
        if self._are_reused(path, keys):
            ends = self.tree.first(path, self.rows) | self.tree.last(path, self.rows, None)
            return Rows("reused", _in_order(ends))
        return node

    def _are_reused(self, path: str, keys: list[str]) -> bool:
        """Whether these are a list's positions, counters, uptimes or times that do not sort."""
        if _mostly([self._is_stamp(key) for key in keys[:50]]):
            return True
        first = join(path, keys[0])
        if _mostly([bool(_RANDOM.fullmatch(key)) for key in keys]) and (
            len(keys) > MAX_RANDOM_DEVICES or _LIST_NAME.search(path.rpartition("/")[2])
        ):
            return not self._leads_to_list(first, depth=2)
        prefixes = [found[1] for key in keys if (found := _NUMBERED.fullmatch(key))]
        if len(set(prefixes)) != 1 or 2 * len(prefixes) <= len(keys):
            return False
        if prefixes[0] and not _COUNTER.fullmatch(prefixes[0]):
            return len(keys) > MAX_NUMBERED_PARTS and not isinstance(self.tree.outline(first), dict)
        return not self._leads_to_list(first, depth=2)

    def _leads_to_list(self, path: str, depth: int) -> bool:
        node = self.look(path)
        if isinstance(node, Rows):
            return node.shape != "reused"
        return depth > 0 and any(self._leads_to_list(join(path, key), depth - 1) for key in children(node))

    def _is_dated(self, key: str) -> bool:
        """Whether it holds a time, in a form that sorts in order."""
        if (arrived := push_time(key)) is not None:
            return arrived >= EARLIEST
        in_order = len(re.findall(r"(?<!\d)\d(?!\d)", key)) == 0
        return in_order and is_plausible(standard_stamp(key), self.now)

    def _is_stamp(self, key: str) -> bool:
        return is_clock(key) or any(
            is_plausible(standard_stamp(unprefixed(key), o), self.now) for o in (True, False)
        )

    def _holds_list(self, node: Any) -> bool:
        return any(
            self._is_dated(key) or is_day(key) or self._holds_list(child)
            for key, child in children(node).items()
        )

    def _spread(self, path: str, last_key: str, last: Any) -> dict[str, Any]:
        """From both ends, and from spots between: a probe's failures come in runs."""
        # A record may hold a whole photo.
        count = max(1, min(self.rows, self.rows * SAMPLE_BYTES // 30 // len(str(last))))
        records = self.tree.last(path, count, last_key)
        if len(records) == count > 1:
            first = self.tree.first(path, count)
            if not first.keys() & records.keys():
                for key in _spots(min(first, key=key_order), last_key):
                    records |= self.tree.first(path, count, key)
            records |= first
        return _in_order(records)

    def _days(self, path: str, keys: list[str]) -> Rows | None:
        levels, days = 1, [key for key in keys if is_day(key)]
        if _mostly([bool(re.fullmatch(r"20\d\d", key)) for key in keys]):
            levels, days = 3, keys[-1:]
            for _ in range(2):
                under = [
                    join(day, key) for day in days for key in children(self.tree.outline(join(path, day)))
                ]
                days = sorted(under, key=lambda day: (len(day), day))[-SPOTS:]
            days = [day for day in days if is_day(day)]
        elif 2 * len(days) <= len(keys):
            return None
        days.sort(key=lambda day: str(as_day(day, True) or as_day(day, False)))
        records = {
            join(day, key): record
            for day in dict.fromkeys([*days[:: len(days) // SPOTS + 1], *days[-1:]])
            for key, record in _in_order(self.tree.last(join(path, day), self.rows, None)).items()
        }
        return Rows("days", records, levels) if days else None


def _spots(first: str, last: str) -> list[str]:
    start, end = push_time(first), push_time(last)
    if start and end:
        return [push_id(start + (end - start) * spot // SPOTS) for spot in range(1, SPOTS)]
    if first.isdecimal() and last.isdecimal():
        return [str(int(first) + (int(last) - int(first)) * spot // SPOTS) for spot in range(1, SPOTS)]
    return []


def _in_order(records: dict[str, Any]) -> dict[str, Any]:
    return {key: records[key] for key in sorted(records, key=key_order)}


def _mostly(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)
