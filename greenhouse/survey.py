"""A quick look at a source before it is saved: what is there, from a few small reads."""

from dataclasses import dataclass, field
from datetime import datetime
from zoneinfo import ZoneInfo

from data_sources.clocks import Moment, resolve
from data_sources.paging import newest
from data_sources.photo_urls import parse_photo_url
from data_sources.reader import NodeReader, read_capture
from data_sources.records import Capture
from data_sources.source import PhotoUnavailableError, Source, SourceError
from greenhouse.recorder import NO_PHOTO_SOURCE
from greenhouse.sample_intake import interpret
from greenhouse.sensors import Sensor, sensor_for
from greenhouse.times import from_seconds


@dataclass(frozen=True)
class FoundDevice:
    key: str
    time: datetime | None
    clock_disagrees: bool
    sensors: list[Sensor]


@dataclass
class Survey:
    devices: list[FoundDevice] = field(default_factory=list)
    latest_frame: datetime | None = None
    # The bucket that the rig's own links point to.
    linked_bucket: str | None = None
    photo_problem: str | None = None


def survey(source: Source, zone: ZoneInfo, now: int) -> Survey:
    """Raises SourceError if the database cannot be read. Trouble with photos is only noted."""
    layout = source.layout
    found = Survey()
    for sample in NodeReader(layout).samples(source.tree.get(layout.devices_path), now):
        moment = resolve(sample.stamp, zone, now)
        sensors = [sensor_for(key, kind) for key, kind, _ in interpret(sample.fields, layout)]
        time = from_seconds(moment.time) if moment else None
        found.devices.append(FoundDevice(sample.device, time, bool(moment and moment.corrected), sensors))

    frames: list[tuple[Moment, Capture]] = []
    for camera_list in layout.camera_lists:
        for key, record in newest(source.tree, camera_list.path, now).items():
            capture = read_capture(key, record, camera_list, layout)
            if capture and (moment := resolve(capture.stamp, zone, now)):
                frames.append((moment, capture))
                if link := parse_photo_url(record.get(camera_list.field)):
                    found.linked_bucket = link.bucket
    if source.photos is None:
        found.photo_problem = NO_PHOTO_SOURCE
    if frames:
        moment, capture = max(frames, key=lambda frame: frame[0].time)
        found.latest_frame = from_seconds(moment.time)
        if source.photos:
            try:
                source.photos.fetch(capture.photo)
            except (SourceError, PhotoUnavailableError) as error:
                found.photo_problem = str(error)
    return found
