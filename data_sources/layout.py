"""Where a rig keeps things in its database, as data. The PLANTESA rig is one such layout."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class CameraList:
    """A push list that holds one fact about each photo. `fact` names a field of `Capture`."""

    path: str
    field: str
    fact: str


@dataclass(frozen=True, kw_only=True)
class NoticeList:
    """A push list of which only the newest record matters."""

    path: str
    field: str
    name: str


@dataclass(frozen=True, kw_only=True)
class Layout:
    devices_path: str
    interval_seconds: int
    time_field: str
    relays_field: str
    relays: Mapping[str, str]
    # Reported by the pin's level, so that "OFF" means on.
    inverted_relays: frozenset[str]
    camera: str
    camera_lists: tuple[CameraList, ...]
    notice_lists: tuple[NoticeList, ...]
    photo_prefix: str
    photo_file: str

    @property
    def paths(self) -> list[str]:
        lists = [each.path for each in self.camera_lists] + [each.path for each in self.notice_lists]
        return [self.devices_path, *lists]


PLANTESA = Layout(
    devices_path="SensorsData",
    interval_seconds=180,
    time_field="timestamp",
    relays_field="relays",
    relays={
        "Light": "grow_light",
        "Fan": "fan",
        "Buffer Pump": "buffer_pump",
        "Left Pump": "sprinkler_pump",
        "Right Pump": "soil_pump",
    },
    inverted_relays=frozenset({"Light"}),
    camera="camera",
    camera_lists=(
        CameraList(path="brown_spots_percentage", field="brown_percentage", fact="rig_brown_percent"),
        CameraList(path="leaf_conditions", field="predicted_condition", fact="rig_label"),
        CameraList(path="labeled_photos", field="labeled_photo_url", fact="labelled_photo"),
    ),
    notice_lists=(
        NoticeList(path="next_photo_estimate", field="next_estimated_time", name="next_photo"),
        NoticeList(path="waterlevel_percentage", field="waterlevel_percentage", name="water_percent"),
        NoticeList(path="estimated_refill_time", field="estimated_refill_time", name="seconds_until_empty"),
    ),
    photo_prefix="photos/",
    photo_file="photo_{stamp}.jpg",
)
