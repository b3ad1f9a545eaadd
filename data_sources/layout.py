"""Where a rig keeps things in its database, as data. A mapping file is one of these, written out."""

import re
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from data_sources.units import unit_named
from data_sources.values import MAX_DEPTH

# latest: one node, overwritten. list: keys that only grow. days: such lists under a key for each date.
# reused: a list whose keys come round again, such as uptimes or an array's positions.
Shape = Literal["latest", "list", "days", "reused"]
# checked: against each record's arrival. trusted: believed, however late the record came.
# local: checked, and read as the clock on the wall although it claims to be UTC.
Clock = Literal["checked", "trusted", "local"]

# As the last part of a path it stands for each child, and in a device's name for that child's key.
EACH = "*"
# The field of a record that is a bare value.
BARE = "value"
LONGEST_INTERVAL = 366 * 86400
_FORBIDDEN_IN_PATHS = re.compile(r"[.$#\[\]]|^/|/$|//")


class _Part:
    # For whoever reads these from a file: a misspelt key is an error.
    __pydantic_config__: ClassVar = {"extra": "forbid", "allow_inf_nan": False}


@dataclass(frozen=True, kw_only=True)
class Meaning(_Part):
    """What one field is: a sensor or a relay, by the key that it is stored under."""

    sensor: str | None = None
    relay: str | None = None
    # What the rig's numbers are in, where that is not the sensor's own unit.
    unit: str | None = None
    # For a raw probe: stored = written x scale + offset.
    scale: float = 1
    offset: float = 0
    faults: tuple[float, ...] = ()
    # Reported by the pin's level, so that "OFF" means on.
    inverted: bool = False
    # An older firmware's field, which is stale wherever this other one is present.
    unless: str | None = None

    def __post_init__(self) -> None:
        if bool(self.sensor) == bool(self.relay):
            raise ValueError("a field needs either a sensor or a relay")
        if self.unit and not unit_named(self.unit):
            raise ValueError(f"{self.unit!r} is not a unit that can be converted; use scale and offset")


@dataclass(frozen=True, kw_only=True)
class Feed(_Part):
    """One place that holds readings. Fields are named by their path within a record."""

    path: str
    shape: Shape
    device: str
    interval_seconds: int = 300
    # For a node with more in it than readings: the children to read, in place of all.
    parts: tuple[str, ...] = ()
    # For days: how many keys make up the date.
    date_levels: int = 1
    # Joined, these make the time. Without them it comes from the record's key.
    time: tuple[str, ...] = ()
    clock: Clock = "checked"
    # For dates such as 03/04/2025, which are not read until this is known.
    day_first: bool | None = None
    # For a list that several devices share: the field that names the writer.
    device_field: str | None = None
    # For a list with one value a record: the field that names what was measured.
    name_field: str | None = None
    ignore: tuple[str, ...] = ()
    # Any other field is taken by its name.
    fields: dict[str, Meaning] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for path in (self.path, *self.parts):
            _check_path(path)
        if not self.device or "\0" in self.device:
            raise ValueError("readings need a device")
        if not (1 <= self.interval_seconds <= LONGEST_INTERVAL and 1 <= self.date_levels <= MAX_DEPTH):
            raise ValueError(f"the interval must be 1 second to a year, and date levels 1 to {MAX_DEPTH}")
        if self.for_each and self.shape != "latest":
            raise ValueError(f"only a path of the shape latest can end in {EACH}")

    @property
    def for_each(self) -> bool:
        return self.path.rpartition("/")[2] == EACH

    @property
    def root(self) -> str:
        """The node to ask the database for."""
        return self.path.rpartition("/")[0] if self.for_each else self.path

    def covers(self, place: str) -> bool:
        return (place.rpartition("/")[0] if self.for_each else place) == self.root


@dataclass(frozen=True, kw_only=True)
class CameraList(_Part):
    """A list that holds one fact about each photo. `fact` names a field of `Capture`."""

    path: str
    field: str
    fact: Literal["photo", "labelled_photo", "rig_label", "rig_brown_percent"]
    time: tuple[str, ...] = ()
    # Where the database has several.
    camera: str = ""

    def __post_init__(self) -> None:
        _check_path(self.path)


@dataclass(frozen=True, kw_only=True)
class NoticeList(_Part):
    """A push list of which only the newest record matters."""

    path: str
    field: str
    name: str
    time: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _check_path(self.path)


@dataclass(frozen=True, kw_only=True)
class Layout(_Part):
    # Goes before each device's key, to set it apart from another database's.
    prefix: str = ""
    camera: str = "camera"
    photo_prefix: str = "photos/"
    photo_file: str = "photo_{stamp}.jpg"
    # The nodes that have been looked at. Any other that appears beside them is looked at in its turn.
    seen: tuple[str, ...] = ()
    readings: tuple[Feed, ...] = ()
    camera_lists: tuple[CameraList, ...] = ()
    notice_lists: tuple[NoticeList, ...] = ()

    @property
    def paths(self) -> list[str]:
        lists = [each.path for each in self.camera_lists] + [each.path for each in self.notice_lists]
        return [*(feed.root for feed in self.readings), *lists]

    @property
    def cameras(self) -> set[str]:
        return {self.camera_of(each) for each in self.camera_lists}

    def camera_of(self, camera_list: CameraList) -> str:
        return join(self.camera, camera_list.camera)

    def feed_at(self, place: str) -> Feed | None:
        return next((feed for feed in self.readings if feed.covers(place)), None)


def join(*parts: str) -> str:
    return "/".join(filter(None, parts))


def _check_path(path: str) -> None:
    if _FORBIDDEN_IN_PATHS.search(path):
        raise ValueError(f"{path!r} is not a path; write it like greenhouse/log")
