"""A look at a database before it is saved: its layout, and the latest from each device, from small reads."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from data_sources.clocks import MAX_DELAY, resolve
from data_sources.keys import children
from data_sources.photo_urls import parse_photo_url
from data_sources.plantesa import PLANTESA
from data_sources.reader import read_capture, read_feed
from data_sources.records import Capture
from data_sources.source import PhotoSource, PhotoUnavailableError, SourceError, Tree
from greenhouse.config.sensors import SENSORS, Sensor, sensor_for
from greenhouse.config.settings import DEFAULT_TIMEZONE, Firebase, Settings
from greenhouse.connections.opening import open_source, settings_for
from greenhouse.discovery.describing import describe_layout
from greenhouse.discovery.interpreting import Interpreter
from greenhouse.discovery.layouts import discover
from greenhouse.discovery.mappings import Mapping, mapping_for_database
from greenhouse.intake.samples import Origin
from greenhouse.polling.recorder import NO_PHOTO_SOURCE
from greenhouse.times import from_seconds, optional_time

EMPTY = "No data yet: the database is empty. Its layout is worked out once the rig has written to it."
NOTHING_MEASURED = "No data yet: nothing in the database looks like a reading or a photo."
STOCK_CLOCK = f"The rig's clock keeps {DEFAULT_TIMEZONE} time, as the stock firmware does, and is read so."


@dataclass
class FoundDevice:
    key: str
    # None if nothing dates its readings.
    time: datetime | None = None
    clock_disagrees: bool = False
    # The latest value of each. None is a fault.
    readings: dict[Sensor, float | None] = field(default_factory=dict)


@dataclass
class Survey:
    firebase: Firebase
    mapping: Mapping
    # Sentences on where things are.
    findings: list[str]
    devices: list[FoundDevice]
    latest_frame: datetime | None = None
    # The bucket that the rig's own links point to.
    linked_bucket: str | None = None
    photo_problem: str | None = None
    # The zone that the rig's clock was found to keep, where nobody had named it.
    rig_timezone: str | None = None


def survey(
    home: Path,
    firebase: Firebase,
    settings: Settings,
    now: int,
    key: str | None = None,
    *,
    find_zone: bool = False,
) -> Survey:
    """`key` is a key file's text. Raises SourceError, but trouble with photos is only noted."""
    settings = settings_for(firebase, settings)
    with open_source(firebase, key) as source:
        discovery = discover(source.tree, settings.rig_zone, now)
        zone = None
        if find_zone and _keeps_stock_time(discovery.sample, settings.rig_zone, now):
            zone = DEFAULT_TIMEZONE
            settings = settings.model_copy(update={"rig_timezone": zone})
            discovery = discover(source.tree, settings.rig_zone, now)
        mapping = mapping_for_database(home, firebase.url, discovery, settings)
        origin = Origin.of(source.name, mapping.layout, settings)
        nothing = NOTHING_MEASURED if children(discovery.sample.root) else EMPTY
        findings = list(describe_layout(origin.layout)) or [nothing]
        found = Survey(
            firebase, mapping, findings, _devices(discovery.sample, origin, now), rig_timezone=zone
        )
        _look_at_photos(found, discovery.sample, source.photos, origin, now)
    return found


def _keeps_stock_time(tree: Tree, named: ZoneInfo, now: int) -> bool:
    """Whether a PLANTESA rig has just reported by the firmware's fixed zone, and none by the named one."""
    stamps = [sample.stamp for sample in read_feed(tree, PLANTESA.readings[0], now)]

    def is_fresh(zone: ZoneInfo) -> bool:
        moments = (resolve(stamp, zone, now) for stamp in stamps)
        return any(moment and now - moment.time < MAX_DELAY for moment in moments)

    return is_fresh(ZoneInfo(DEFAULT_TIMEZONE)) and not is_fresh(named)


def _devices(tree: Tree, origin: Origin, now: int) -> list[FoundDevice]:
    dated = [
        (resolve(sample.stamp, origin.zone_of(sample.device), now), sample, interpreter)
        for feed in origin.layout.readings
        for interpreter in [Interpreter(feed)]
        for sample in read_feed(tree, feed, now)
    ]
    devices: dict[str, FoundDevice] = {}
    for moment, sample, interpreter in sorted(dated, key=lambda each: each[0].time if each[0] else 0):
        device = devices.setdefault(sample.device, FoundDevice(sample.device))
        device.time = optional_time(moment.time if moment else None)
        device.clock_disagrees = moment.corrected if moment else sample.stamp.text is not None
        for key, kind, value in interpreter.readings(sample.fields):
            device.readings[sensor_for(key, kind)] = value
    for device in devices.values():
        device.readings = {each: device.readings[each] for each in sorted(device.readings, key=_in_order)}
    return [devices[key] for key in sorted(devices) if devices[key].readings]


def _in_order(sensor: Sensor) -> tuple[bool, int, str]:
    return sensor.kind == "relay", [*SENSORS, sensor.key].index(sensor.key), sensor.key


def _look_at_photos(found: Survey, tree: Tree, photos: PhotoSource | None, origin: Origin, now: int) -> None:
    frames: list[tuple[int, Capture]] = []
    for camera_list in origin.layout.camera_lists:
        for key, record in children(tree.get(camera_list.path)).items():
            capture = read_capture(key, record, camera_list, origin.layout, now)
            if capture and (moment := resolve(capture.stamp, origin.zone_of(capture.device), now)):
                frames.append((moment.time, capture))
                if link := parse_photo_url(children(record).get(camera_list.field, record)):
                    found.linked_bucket = link.bucket
    if not frames:
        return
    time, capture = max(frames, key=lambda frame: frame[0])
    found.latest_frame = from_seconds(time)
    try:
        if photos is None:
            raise SourceError(NO_PHOTO_SOURCE)
        photos.fetch(capture.photo)
    except (SourceError, PhotoUnavailableError) as error:
        found.photo_problem = str(error)
