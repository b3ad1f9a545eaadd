"""Reads a database with a known layout into plain records."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from data_sources.clocks import EARLIEST, WIDEST_ZONE_DIFFERENCE, parse_stamp, wall_seconds
from data_sources.keys import children, key_order, push_time
from data_sources.layout import BARE, EACH, CameraList, Feed, Layout, NoticeList, join
from data_sources.paging import WITNESS_SECONDS
from data_sources.photo_urls import parse_photo_url
from data_sources.records import Capture, Notice, Sample, Stamp, Verdict
from data_sources.source import Tree
from data_sources.stamps import standard_stamp, unprefixed
from data_sources.values import MAX_DEPTH, MAX_KEY, as_number, as_text

_SECRET = re.compile(r"(?<!by)pass(w|$)|pwd|secret|token|key$|ssid|auth", re.I)
_OUTCOMES = ("confident", "review", "no_leaf", "unreadable")


def flatten(record: Any) -> dict[str, Any]:
    """Each value under its path, so that an array and a map read alike. Passwords and links are left out."""
    if not isinstance(record, (dict, list)):
        record = {BARE: record}
    return _leaves(record, "", MAX_DEPTH)


def _leaves(node: Any, prefix: str, depth: int) -> dict[str, Any]:
    fields = {}
    for key, value in children(node).items():
        kind = type(value)
        if kind is dict or kind is list:
            if depth:
                fields.update(_leaves(value, f"{prefix}{as_text(key, MAX_KEY) or ''}/", depth - 1))
        elif value is not None and (name := _field_name(key)) and not (kind is str and "://" in value):
            fields[prefix + name] = value
    return fields


@lru_cache(maxsize=1024)
def _field_name(key: str) -> str | None:
    """None for a secret."""
    return None if _SECRET.search(key) else as_text(key, MAX_KEY)


def fetch_node(tree: Tree, feed: Feed) -> Any:
    """What `NodeReader` reads: the feed's node, or its parts under their paths."""
    if feed.parts and not feed.for_each:
        return {part: tree.get(join(feed.path, part)) for part in feed.parts}
    return tree.get(feed.root)


class NodeReader:
    """Reads the nodes that devices overwrite, and notices when a new stamp arrives."""

    def __init__(self) -> None:
        self._previous: dict[str, Stamp] = {}

    def samples(self, feed: Feed, node: Any, seen: int | None) -> Iterator[Sample]:
        """One sample a device. `seen` is the time of a live read, and None for an export."""
        nodes = {feed.path: node}
        if feed.for_each:
            named = {as_text(key): each for key, each in children(node).items() if isinstance(each, dict)}
            nodes = {join(feed.root, key): each for key, each in named.items() if key}
        for place, each in nodes.items():
            if fields := flatten(each):
                text = written_time(fields, feed)
                stamp = Stamp(text, seen if self._just_arrived(place, text, seen) else None, seen)
                self._previous[place] = stamp
                yield Sample(device_of(feed, place, fields), stamp, fields, place)

    def _just_arrived(self, place: str, text: str | None, seen: int | None) -> bool:
        before = self._previous.get(place)
        if before is None or before.seen is None or seen is None:
            return False
        return before.text != text and 0 <= seen - before.seen <= WITNESS_SECONDS


def read_feed(tree: Tree, feed: Feed, now: int) -> list[Sample]:
    """All of it at once, for a database that is in memory. Nothing in it counts as just seen."""
    if feed.shape == "latest":
        return list(NodeReader().samples(feed, fetch_node(tree, feed), seen=None))
    records = children(tree.get(feed.path))
    for _ in range(feed.date_levels if feed.shape == "days" else 0):
        records = {
            join(day, key): row for day, rows in records.items() for key, row in children(rows).items()
        }
    return [read_record(feed, key, records[key], now) for key in sorted(records, key=key_order)]


def read_record(feed: Feed, key: str, record: Any, now: int, arrived: int | None = None) -> Sample:
    """A record of a list is dated by its fields, or else by its key, or else by its arrival."""
    fields = flatten(record)
    day, _, own_key = key.rpartition("/")
    arrived = push_time(own_key) or arrived
    written = written_time(fields, feed)
    text = written if is_plausible(written, now) else _time_in_key(feed, day, own_key, now)
    stamp = Stamp(text, None) if text and feed.clock == "trusted" else Stamp(text or written, arrived)
    return Sample(device_of(feed, feed.path, fields), stamp, fields, feed.path, key)


def _time_in_key(feed: Feed, day: str, key: str, now: int) -> str | None:
    clock = f"{key}:00" if len(key) <= 2 else key
    texts = (_standard(text, feed) for text in (key, unprefixed(key), f"{day} {clock}"))
    return next((text for text in texts if is_plausible(text, now)), None)


def written_time(fields: dict[str, Any], feed: Feed) -> str | None:
    text = joined_time(fields, feed.time)
    return text and (_standard(text, feed) or text)


def joined_time(fields: dict[str, Any], names: Sequence[str]) -> str | None:
    return " ".join(filter(None, map(as_text, map(fields.get, names)))) or None


def is_plausible(text: str | None, now: int) -> bool:
    """Whether a stamp is a time that has come, in some zone: no uptime, and no clock that was never set."""
    written = parse_stamp(text) if text else None
    return written is not None and EARLIEST <= wall_seconds(written) <= now + WIDEST_ZONE_DIFFERENCE


def device_of(feed: Feed, place: str, fields: dict[str, Any]) -> str:
    if EACH not in feed.device:
        return feed.device
    own = place.rpartition("/")[2] if feed.for_each else as_text(fields.get(feed.device_field or ""))
    return feed.device.replace(EACH, own or "unnamed")


def _standard(text: str, feed: Feed) -> str | None:
    return standard_stamp(text, feed.day_first, local=feed.clock == "local")


def read_capture(key: str, record: Any, camera_list: CameraList, layout: Layout, now: int) -> Capture | None:
    """None for a record that says nothing about a photo."""
    camera = layout.camera_of(camera_list)
    if camera_list.fact == "photo":
        linked = parse_photo_url(children(record).get(camera_list.field, record))
        name = as_text(linked.name) if linked else None
        feed = Feed(path=camera_list.path, shape="list", device=camera, time=camera_list.time)
        return Capture(camera, read_record(feed, key, record, now).stamp, name) if name else None
    if not isinstance(record, dict):
        return None
    stamp = Stamp(joined_time(record, camera_list.time), push_time(key))
    file = as_text(record.get("filename"))
    value = record.get(camera_list.field)
    if file is None and value is None:
        return None
    usual_photo = layout.photo_prefix + layout.photo_file.replace("{stamp}", str(stamp.text))
    named_photo = layout.photo_prefix + file.rpartition("/")[2] if file else None
    if camera_list.fact == "labelled_photo":
        linked = parse_photo_url(value)
        labelled = as_text(linked.name) if linked else named_photo
        return Capture(camera, stamp, usual_photo, labelled_photo=labelled)
    photo = named_photo or usual_photo
    if camera_list.fact == "rig_label":
        return Capture(camera, stamp, photo, rig_label=as_text(value), verdict=_verdict(record))
    return Capture(camera, stamp, photo, rig_brown_percent=_within(value, float("inf")))


def _verdict(record: dict[str, Any]) -> Verdict | None:
    """None unless the figures make sense together, since anyone with the key may have written them."""
    outcome, crop, label = (as_text(record.get(name)) for name in ("outcome", "crop", "label"))
    confidence = _within(record.get("confidence"), 1)
    judged = outcome in ("confident", "review")
    if outcome not in _OUTCOMES or crop is None or (outcome == "confident" and None in (label, confidence)):
        return None
    if label is None or confidence is None or not judged:
        label = confidence = None
    reasons = as_text(record.get("reasons"), limit=1000)
    return Verdict(
        outcome,
        crop,
        label,
        confidence,
        _within(record.get("lesion_percent"), 100) if judged else None,
        [reasons] if reasons else [],
        as_text(record.get("model")),
        measurable=judged and record.get("measurable") is True,
    )


def _within(value: Any, highest: float) -> float | None:
    number = as_number(value)
    return number if number is not None and 0 <= number <= highest else None


def read_notice(key: str, record: Any, notice_list: NoticeList) -> Notice | None:
    if not isinstance(record, dict):
        return None
    stamp = Stamp(joined_time(record, notice_list.time), push_time(key))
    written = record.get(notice_list.field)
    value = as_number(written)
    if value is None:
        value = _seconds_between(stamp.text, as_text(written))
    # The rig turns its "no echo" code into a negative percentage.
    return Notice(notice_list.name, stamp, value) if value is not None and 0 <= value < 1e9 else None


def _seconds_between(earlier: str | None, later: str | None) -> float | None:
    """Both come from one clock, so the difference holds whatever its zone."""
    start, end = parse_stamp(earlier or ""), parse_stamp(later or "")
    if start is None or end is None:
        return None
    return (end.replace(tzinfo=None) - start.replace(tzinfo=None)).total_seconds()
