"""Divides a sketch of a database into devices, and each device into the places that hold its readings."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from data_sources.keys import children
from data_sources.layout import BARE, CameraList, Feed, join
from data_sources.photo_urls import parse_photo_url
from data_sources.reader import flatten, read_record
from data_sources.sketching import MAX_NUMBERED_PARTS, Rows
from data_sources.values import as_switch, as_text
from greenhouse.discovery import vocabulary as v
from greenhouse.discovery.names import INITIALS, is_settings, name_of
from greenhouse.discovery.timing import Records, time_fields
from greenhouse.discovery.vocabulary import is_known, words_of

# For a database that names none.
ONLY_DEVICE = "rig"
# A Firebase user's id has 28 characters, and a push id 20.
SHORTEST_ID = 20
MOST_PROBES = 8
SHORTEST_INLINE_PHOTO = 2000
_NAMES_A_QUANTITY = frozenset({"sensor", "type", "name", "metric", "parameter", "variable", "tipo", "jenis"})


@dataclass(frozen=True)
class Place:
    """A feed whose fields are yet to be named, and some of its records."""

    feed: Feed
    # From the device's own node down to the feed.
    below_device: str
    records: Records
    # Whether its records' fields or keys say when they were made.
    is_dated: bool = False
    latest: int | None = None


@dataclass
class Places:
    readings: list[Place] = field(default_factory=list)
    photos: list[CameraList] = field(default_factory=list)
    # Paths: of settings and the like, and of photos that cannot be followed.
    passed_over: list[str] = field(default_factory=list)
    unread_photos: list[str] = field(default_factory=list)


def find_places(root: Any, now: int) -> Places:
    finder = _Finder(now)
    finder.visit(_unlisted(root, ""), "", "", ONLY_DEVICE)
    return finder.found


class _Finder:
    def __init__(self, now: int) -> None:
        self.found = Places()
        self._now = now
        self._device_keys: set[str] = set()

    def visit(self, node: Any, path: str, below: str, device: str) -> None:
        """Makes a feed of this node, and of each list, device and dated node under it."""
        if isinstance(node, Rows):
            self._list(node, path, below, device)
            return
        values: dict[str, Any] = {}
        parts = self._gather(node, _Spot(path, below, device, ""), values)
        fields = flatten(values)
        if isinstance(node, dict) and any(
            name_of(join(below, name)).kind_of(value) for name, value in fields.items()
        ):
            # The root may come to hold anything, so it is never read whole.
            whole = parts == [""] and path
            listed = () if whole else tuple(_readable(node, fields) if parts == [""] else parts)
            feed = Feed(
                path=path, shape="latest", device=device, parts=listed, time=time_fields([fields], self._now)
            )
            self.found.readings.append(Place(feed, below, {"": fields}))

    def _gather(self, node: Any, spot: "_Spot", values: dict[str, Any]) -> list[str]:
        """Collects the values that one read can have. Returns the fewest nodes that hold just these."""
        if not isinstance(node, dict):
            if _is_photo(node):
                self.found.unread_photos.append(spot.full)
                return []
            values[spot.within] = node
            return [spot.within]
        parts, whole = [], True
        devices = _devices_in(node, spot.full)
        for key, child in node.items():
            inner = replace(spot, within=join(spot.within, key))
            below = join(spot.below, inner.within)
            got = []
            if key in devices:
                self.visit(child, inner.full, "", self._device_key(key, inner.full))
            elif isinstance(child, dict) and self._only_dates(key, child, below):
                got = self._gather(child, inner, values)
            elif isinstance(child, dict | Rows) and (is_settings(key) or not _measures(child, below)):
                self._pass_over(child, inner.full)
            elif isinstance(child, Rows) or self._has_own_time(child):
                self.visit(child, inner.full, below, spot.device)
            else:
                got = self._gather(child, inner, values)
            whole &= got == [inner.within]
            # Each part costs a request a minute, so a lone note or password is not worth one.
            parts += got if isinstance(child, dict) or _readable({key: child}, flatten({key: child})) else []
        return [spot.within] if whole else parts

    def _has_own_time(self, node: Any) -> bool:
        plain = {key: value for key, value in children(node).items() if not isinstance(value, dict | Rows)}
        return bool(time_fields([plain], self._now))

    def _only_dates(self, key: str, node: dict[str, Any], below: str) -> bool:
        """Such as `status/lastSeen`, which is the time of the values beside it."""
        return not _measures(node, below) and bool(time_fields([flatten({key: node})], self._now))

    def _device_key(self, key: str, path: str) -> str:
        key = as_text(path if key in self._device_keys or key.isdecimal() else key) or ONLY_DEVICE
        self._device_keys.add(key)
        return key.replace("*", "")

    def _pass_over(self, node: Any, path: str) -> None:
        before = len(self.found.photos) + len(self.found.unread_photos)
        for inner, each in _walk(node, path):
            if isinstance(each, Rows):
                self._photos(each, inner)
            elif _is_photo(each):
                self.found.unread_photos.append(inner)
        if before == len(self.found.photos) + len(self.found.unread_photos):
            self.found.passed_over.append(path)

    def _list(self, rows: Rows, path: str, below: str, device: str) -> None:
        self._photos(rows, path)
        records = {key: flatten(record) for key, record in rows.records.items()}
        flat = list(records.values())
        writer = _device_field(flat)
        feed = Feed(
            path=path,
            shape=rows.shape,
            device=("*" if device == ONLY_DEVICE else f"{device}/*") if writer else device,
            date_levels=rows.date_levels,
            time=time_fields(flat, self._now),
            device_field=writer,
            name_field=_name_field(flat),
        )
        catalogue = all(isinstance(record.get("name"), str) for record in flat) and not feed.name_field
        # One record a day, whose fields stand where the times of day would.
        daily = rows.shape == "days" and all(key.rpartition("/")[2][:1].isalpha() for key in records)
        if (catalogue or daily) and not feed.time:
            self.found.passed_over.append(path)
        else:
            either_order = (replace(feed, day_first=order) for order in (True, False))
            stamps = (
                read_record(f, *each, self._now).stamp for f in either_order for each in records.items()
            )
            dated = rows.shape != "reused" or any(stamp.text for stamp in stamps)
            self.found.readings.append(Place(feed, below, records, dated))

    def _photos(self, rows: Rows, path: str) -> None:
        records = [each if isinstance(each, dict) else {BARE: each} for each in rows.records.values()]
        photos = [(name, value) for record in records for name, value in record.items() if _is_photo(value)]
        linked = sorted({name for name, value in photos if parse_photo_url(value)})
        if linked and rows.shape == "list":
            time = time_fields([flatten(record) for record in records], self._now)
            self.found.photos.append(
                CameraList(path=path, field=linked[0], fact="photo", time=time, camera=path)
            )
        elif photos:
            self.found.unread_photos.append(path)


@dataclass(frozen=True)
class _Spot:
    """A node within a feed."""

    path: str
    below: str
    device: str
    within: str

    @property
    def full(self) -> str:
        return join(self.path, self.within)


def _readable(node: dict[str, Any], fields: dict[str, Any]) -> list[str]:
    """The children that may hold a measurement or a time."""
    useful = {
        name.partition("/")[0]
        for name, value in fields.items()
        if name_of(name).kind_of(value) or name_of(name).words & v.TIME or name.lower() in ("t", "data")
    }
    return [key for key in children(node) if key in useful]


def _unlisted(node: Any, name: str) -> Any:
    """Turns short arrays of pumps, probes and devices, which look like lists, back into nodes."""
    if isinstance(node, Rows) and node.shape == "reused" and len(node.records) <= MAX_NUMBERED_PARTS:
        words = {*words_of(name)}
        leaves = [value for record in node.records.values() for value in flatten(record).values()]
        switches = all(type(value) is not int and as_switch(value) is not None for value in leaves)
        numbered = all(key.isdecimal() and len(key) <= 2 for key in node.records)
        probes = name_of(name).sensor == "soil_moisture" and len(node.records) == len(leaves) <= MOST_PROBES
        if numbered and (
            switches or probes or words & (v.RELAY | v.COLLECTIONS | {"sensors", "plants", "pots"})
        ):
            return {key: _plain(record) for key, record in node.records.items()}
    if isinstance(node, Rows) and name.lower() in v.COLLECTIONS - {"users"}:
        return {key: _plain(record) for key, record in node.records.items()}
    return {key: _unlisted(child, key) for key, child in node.items()} if isinstance(node, dict) else node


def _plain(value: Any) -> Any:
    if isinstance(value, dict | list):
        return {key: _plain(child) for key, child in children(value).items()}
    return value


def _walk(node: Any, path: str) -> Iterator[tuple[str, Any]]:
    """Each plain value and each list."""
    if isinstance(node, dict):
        for key, child in node.items():
            yield from _walk(child, join(path, key))
    else:
        yield path, node


def _fields(node: Any, path: str) -> Iterator[tuple[str, Any, bool]]:
    """The path and a value of every field, and whether it is in a list."""
    for inner, each in _walk(node, path):
        if isinstance(each, Rows):
            records = [flatten(record) for record in list(each.records.values())[-200:]]
            label = _name_field(records)
            for record in records:
                named = {str(record[label]): record.get(BARE)} if label in record else record
                yield from ((join(inner, name), value, True) for name, value in named.items())
        else:
            yield inner, each, False


def _measures(node: Any, path: str) -> bool:
    """Whether anything here sounds measured or switched, unlike people's ages or an app's flags."""
    for inner, value, in_list in _fields(node, path):
        name = name_of(inner)
        if kind := name.kind_of(value):
            words = {word for segment in inner.split("/") for word in words_of(segment)}
            if name.sounds_measured or name.sounds_like_relay or name.own.lower() in INITIALS:
                return True
            if kind == "relay" and (name.relay or "on" in words):
                return True
            if kind == "sensor" and (in_list or words & v.DATA) and "users" not in words_of(inner):
                return True
    return False


def _devices_in(node: dict[str, Any], path: str) -> set[str]:
    """A device has sensors of its own, and an id for a name, a twin, or a place among `devices`."""
    sensors = {}
    for key, child in node.items():
        words = words_of(key)
        plain = all(is_known(word) and word not in v.DEVICE for word in words if not word.isdecimal())
        # sensor1 and indoor may be devices, where soil1 and DHT22 are parts of one.
        may_be = not plain or all(w.isdecimal() or w in v.SITES for w in words)
        if isinstance(child, dict | Rows) and may_be and not is_settings(key) and not name_of(key).sensor:
            named = ((name_of(inner), listed) for inner, _, listed in _fields(child, ""))
            sensors[key] = {
                (name.own.lower(), listed)
                for name, listed in named
                if (name.sounds_measured or name.own.lower() in INITIALS) and not name.is_setting
            }
    among_devices = bool(v.COLLECTIONS & {*words_of(path.rpartition("/")[2])})
    return {
        key
        for key, own in sensors.items()
        if own
        and not v.COLLECTIONS & {*words_of(key)}
        and (
            among_devices
            or (len(key) >= SHORTEST_ID and " " not in key)
            or any(word.isdecimal() for word in words_of(key))
            or any(own & other for twin, other in sensors.items() if twin != key)
        )
    }


def _device_field(records: list[dict[str, Any]]) -> str | None:
    names = {name for record in records for name in record}
    return next(
        (
            name
            for name in sorted(names)
            if (words := {*words_of(name)}) & v.DEVICE and words <= v.DEVICE | {"id", "name"}
        ),
        None,
    )


def _name_field(records: list[dict[str, Any]]) -> str | None:
    for record in records[-20:]:
        for name, value in record.items() if BARE in record else ():
            if (
                name.lower() in _NAMES_A_QUANTITY
                and isinstance(value, str)
                and name_of(value).sounds_measured
            ):
                return name
    return None


def _is_photo(value: Any) -> bool:
    if not isinstance(value, str):
        return False
    inline = len(value) > SHORTEST_INLINE_PHOTO and value.startswith(("data:image", "/9j/", "%2F9j"))
    return inline or parse_photo_url(value) is not None
