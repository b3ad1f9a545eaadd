"""Reads a database with a known layout into plain records."""

from typing import Any

from data_sources.clocks import parse_stamp
from data_sources.keys import children, push_time
from data_sources.layout import CameraList, Layout, NoticeList
from data_sources.photo_urls import parse_photo_url
from data_sources.records import Capture, Notice, Sample, Stamp
from data_sources.values import as_number, as_switch, as_text

# A stamp that appears between two reads this close together has only just arrived.
WITNESS_SECONDS = 5 * 60


class NodeReader:
    """Reads the nodes that devices overwrite, and notices when a new stamp arrives."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._previous: dict[str, Stamp] = {}

    def samples(self, nodes: Any, seen: int | None) -> list[Sample]:
        """One sample a device. `seen` is the time of a live read, and None for an export."""
        samples = []
        for key, node in children(nodes).items():
            device = as_text(key)
            if device and isinstance(node, dict):
                text = as_text(node.get(self._layout.time_field))
                stamp = Stamp(text, seen if self._just_arrived(device, text, seen) else None, seen)
                self._previous[device] = stamp
                samples.append(Sample(device, stamp, node))
        return samples

    def _just_arrived(self, device: str, text: str | None, seen: int | None) -> bool:
        before = self._previous.get(device)
        if before is None or before.seen is None or seen is None:
            return False
        return before.text != text and 0 <= seen - before.seen <= WITNESS_SECONDS


def measurements(fields: dict[str, Any], layout: Layout) -> dict[str, Any]:
    """A sample's plain fields, which may or may not be numbers."""
    return {
        name: value
        for name, value in fields.items()
        if type(value) in (float, int, str) and name != layout.time_field
    }


def switches(fields: dict[str, Any], layout: Layout) -> dict[str, bool | None]:
    """A sample's relays. None is a state that cannot be read."""
    relays = children(fields.get(layout.relays_field))
    states = {}
    for name, relay in layout.relays.items():
        if name in relays:
            state = as_switch(relays[name])
            states[relay] = state if state is None else state != (name in layout.inverted_relays)
    # Nothing deletes an older firmware's names, so beside the current ones they are stale.
    if not states:
        states = {name: as_switch(value) for name, value in relays.items()}
    for number, pump in children(fields.get("pumps")).items():
        states[f"pump{number}"] = as_switch(pump)
    return states


def read_capture(key: str, record: Any, camera_list: CameraList, layout: Layout) -> Capture | None:
    """None for a record that says nothing about a photo."""
    if not isinstance(record, dict):
        return None
    stamp = _stamp(key, record, layout)
    file = as_text(record.get("filename"))
    value = record.get(camera_list.field)
    if file is None and value is None:
        return None
    usual_photo = layout.photo_prefix + layout.photo_file.format(stamp=stamp.text)
    named_photo = layout.photo_prefix + file.rpartition("/")[2] if file else None
    if camera_list.fact == "labelled_photo":
        linked = parse_photo_url(value)
        labelled = as_text(linked.name) if linked else named_photo
        return Capture(layout.camera, stamp, usual_photo, labelled_photo=labelled)
    if camera_list.fact == "rig_label":
        return Capture(layout.camera, stamp, named_photo or usual_photo, rig_label=as_text(value))
    percent = as_number(value)
    if percent is not None and percent < 0:
        percent = None
    return Capture(layout.camera, stamp, named_photo or usual_photo, rig_brown_percent=percent)


def read_notice(key: str, record: Any, notice_list: NoticeList, layout: Layout) -> Notice | None:
    if not isinstance(record, dict):
        return None
    stamp = _stamp(key, record, layout)
    written = record.get(notice_list.field)
    value = as_number(written)
    if value is None:
        value = _seconds_between(stamp.text, as_text(written))
    # The rig turns its "no echo" code into a negative percentage.
    return Notice(notice_list.name, stamp, value) if value is not None and 0 <= value < 1e9 else None


def _stamp(key: str, record: dict[str, Any], layout: Layout) -> Stamp:
    return Stamp(as_text(record.get(layout.time_field)), push_time(key))


def _seconds_between(earlier: str | None, later: str | None) -> float | None:
    """Both come from one clock, so the difference holds whatever its zone."""
    start, end = parse_stamp(earlier or ""), parse_stamp(later or "")
    if start is None or end is None:
        return None
    return (end.replace(tzinfo=None) - start.replace(tzinfo=None)).total_seconds()
