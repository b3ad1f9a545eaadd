"""Finds a database's layout, and adds to one as the database grows."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Any

from data_sources.keys import children
from data_sources.layout import Feed, Layout, join
from data_sources.memory import MemoryTree
from data_sources.plantesa import LEFTOVERS, PLANTESA
from data_sources.sketching import Rows, as_tree, sketch
from data_sources.source import Tree
from greenhouse.discovery.meanings import with_meanings
from greenhouse.discovery.places import Place, find_places
from greenhouse.discovery.timing import with_timing
from greenhouse.wording import first_few

MOST_NAMED = 8
_PLANTESA_FIELDS = {"natrium", "kalium", "waterlevel", "wateranalog", "relays"}


@dataclass(frozen=True)
class Discovery:
    layout: Layout
    # Sentences: what is ambiguous, and what was left unread.
    notes: list[str]
    # What was sampled, which any reader can read as if it were the database.
    sample: MemoryTree


def discover(tree: Tree, zone: tzinfo, now: int, rows: int = 30) -> Discovery:
    """From a sample of each list. Raises SourceError."""
    drawn = sketch(tree, now, rows)
    known = _known_part(drawn.root)
    root = drawn.root
    if isinstance(root, dict):
        taken = {*known.paths, *(LEFTOVERS if known.readings else ())}
        root = {key: node for key, node in root.items() if key not in taken}
    places = find_places(root, now)

    notes: list[str] = []
    by_device: dict[str, list[Place]] = defaultdict(list)
    doubts = {}
    for place in places.readings:
        feed, latest, doubts[place.feed.path] = with_timing(place.feed, place.records, zone, now)
        by_device[feed.device].append(replace(place, feed=feed, latest=latest))
    feeds: list[Feed] = []
    for own in by_device.values():
        named, unsure = with_meanings(own)
        feeds += named
        notes += [*unsure, *(note for feed in named for note in doubts[feed.path])]
    for paths, sentence in (
        (places.passed_over, "Not read, as they hold settings or no measurement: {}."),
        (places.unread_photos, "Photos are read only from push lists of Storage links, so not from {}."),
        (drawn.unexplored, "Not looked at, as there are too many nodes or their names are not keys: {}."),
    ):
        if paths:
            notes.append(sentence.format(first_few([f"/{path}" for path in paths], MOST_NAMED)))
    layout = replace(
        known,
        readings=(*known.readings, *feeds),
        camera_lists=(*known.camera_lists, *places.photos),
    )
    there = MemoryTree(as_tree(drawn.root))
    return Discovery(replace(layout, seen=tuple(unseen(there, layout))), list(dict.fromkeys(notes)), there)


def unseen(tree: Tree, layout: Layout) -> list[str]:
    """Nodes that have appeared beside those that were looked at. It costs a request for each branch."""
    there = (join(branch, key) for branch in _branches(layout) for key in children(tree.outline(branch)))
    return sorted(set(there) - set(layout.seen))


def extended(saved: Layout, discovery: Discovery) -> Layout:
    """Adds what lies under nodes that are new, and so keeps every correction."""
    found, branches = discovery.layout, _branches(saved)

    def is_new(path: str) -> bool:
        steps = path.split("/")
        parents = (("/".join(steps[:depth]), steps[depth]) for depth in range(len(steps)))
        return any(parent in branches and join(parent, key) not in saved.seen for parent, key in parents)

    feeds = {feed.path: feed for feed in saved.readings}
    for feed in found.readings:
        old = feeds.get(feed.path)
        fields = {name: each for name, each in feed.fields.items() if is_new(join(feed.root, name))}
        if old is None and fields:
            feeds[feed.path] = feed
        elif old and old.parts:
            parts = [part for part in feed.parts if is_new(join(feed.path, part)) and part not in old.parts]
            feeds[feed.path] = replace(old, parts=(*old.parts, *parts), fields=fields | old.fields)
    has = set(saved.paths)
    grown = replace(
        saved,
        readings=tuple(feeds.values()),
        camera_lists=(
            *saved.camera_lists,
            *(each for each in found.camera_lists if each.path not in has and is_new(each.path)),
        ),
        notice_lists=(
            *saved.notice_lists,
            *(each for each in found.notice_lists if each.path not in has and is_new(each.path)),
        ),
    )
    return replace(grown, seen=tuple(sorted([*saved.seen, *unseen(discovery.sample, grown)])))


def _known_part(root: Any) -> Layout:
    """What the database has of the PLANTESA's mapping. `leafwatch camera` writes its lists beside any rig."""
    nodes = children(root)
    accounts = [children(node) for node in children(nodes.get(PLANTESA.readings[0].root)).values()]
    plain = not any(
        isinstance(value, Rows) and value.shape != "reused" for a in accounts for value in a.values()
    )
    stamped = any("_" in str(account.get("timestamp")) for account in accounts)
    has_rig = plain and (stamped or any(_PLANTESA_FIELDS & account.keys() for account in accounts))
    lists = (*(each.path for each in PLANTESA.camera_lists), *(each.path for each in PLANTESA.notice_lists))
    layout = PLANTESA if has_rig or nodes.keys() & set(lists) else Layout()
    return layout if has_rig else replace(layout, readings=())


def _branches(layout: Layout) -> set[str]:
    """The nodes under which another device, list or part may appear."""
    paths = [*layout.paths, *(feed.path for feed in layout.readings)]
    paths += [join(feed.path, part) for feed in layout.readings for part in feed.parts]
    return {""} | {
        "/".join(path.split("/")[:depth]) for path in paths for depth in range(path.count("/") + 1)
    }
