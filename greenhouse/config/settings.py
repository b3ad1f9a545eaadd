"""The settings: one TOML document, which can be edited by hand."""

from datetime import datetime, time
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, Field, PlainSerializer, model_validator

from greenhouse.config.sensors import Band, Sensor, sensor_for
from greenhouse.config.targets import Limits, default_limits
from greenhouse.folder import toml_files
from greenhouse.folder.documents import SETTINGS_FILE, document
from greenhouse.folder.toml_files import Section

# The stock firmware's clock is fixed at UTC+7.
DEFAULT_TIMEZONE = "Asia/Jakarta"


def check_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone; use a name such as Europe/Berlin") from None
    return name


def _check_web_address(address: str) -> str:
    parts = urlsplit(address)
    if parts.scheme not in ("http", "https") or not parts.hostname or len(address.split()) > 1:
        raise ValueError("a web address starts with http:// or https:// and has no spaces")
    return address


def _check_clock_time(clock: time) -> time:
    if clock.tzinfo:
        raise ValueError("write the time on the greenhouse's clock, such as 06:30")
    return clock


ZoneName = Annotated[str, AfterValidator(check_zone)]
WebAddress = Annotated[str, AfterValidator(_check_web_address)]
ClockTime = Annotated[
    time,
    AfterValidator(_check_clock_time),
    PlainSerializer(lambda clock: f"{clock:%H:%M}", when_used="json"),
]
# None keeps the crop's own limit.
Limit = float | Literal["off"] | None


class Firebase(Section):
    url: str
    # Where the key file is. The key itself is never in the settings.
    credentials: Path | None = None
    bucket: str | None = None
    # In place of the bucket.
    photo_folder: Path | None = None
    # The zone of its rigs' clocks, where that differs from the other databases'.
    rig_timezone: ZoneName | None = None


class DeviceSettings(Section):
    """Of a rig or a camera. What is left out follows the greenhouse."""

    name: str | None = None
    crop: str | None = None
    timezone: ZoneName | None = None


class Reservoir(Section):
    depth_cm: float = Field(default=28, gt=0)
    larger_means: Literal["emptier", "fuller"] = "emptier"

    def percent_full(self, distance_cm: float) -> float:
        share = min(distance_cm / self.depth_cm, 1)
        return 100 * (share if self.larger_means == "fuller" else 1 - share)

    def describe(self) -> str:
        return f"Taken as {self.depth_cm:g} cm deep, with a larger distance meaning {self.larger_means}."


class Hours(Section):
    """A part of each day, which may run past midnight."""

    start: ClockTime
    end: ClockTime

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if self.start == self.end:
            raise ValueError("the hours must start and end at different times")
        return self

    def include(self, local: datetime) -> bool:
        started, ended = local.time() >= self.start, local.time() >= self.end
        return started and not ended if self.start < self.end else started or not ended


class Target(Section):
    """In the stored unit, so °C. `low` and `high` hold at night too, unless night has its own."""

    low: Limit = None
    high: Limit = None
    night_low: Limit = None
    night_high: Limit = None
    critical_low: Limit = None
    critical_high: Limit = None

    @classmethod
    def of(cls, limits: Limits, default: Limits) -> Self:
        """Names only what differs, so that the rest still follows the crop."""
        low, high = _own(limits.day, default.day)
        night = _own(limits.night, _band(default.night, low, high))
        values = (low, high, *night, *_own(limits.safe, default.safe))
        return cls(**dict(zip(cls.model_fields, values, strict=True)))

    def over(self, default: Limits) -> Limits:
        return Limits(
            _band(default.day, self.low, self.high),
            _band(_band(default.night, self.low, self.high), self.night_low, self.night_high),
            _band(default.safe, self.critical_low, self.critical_high),
        )


def _band(default: Band, *own: Limit) -> Band:
    pairs = zip(default, own, strict=True)
    return Band(*(usual if limit is None else None if limit == "off" else limit for usual, limit in pairs))


def _own(band: Band, default: Band) -> list[Limit]:
    pairs = zip(default, band, strict=True)
    return [None if limit == usual else "off" if limit is None else limit for usual, limit in pairs]


class Notifications(Section):
    """When to send. Where to is secret, and has a file of its own."""

    public_url: WebAddress | None = None
    quiet_hours: Hours | None = None
    digest_at: ClockTime = time(8)


class Storage(Section):
    backup_folder: Path | None = None
    backups_kept: int = Field(default=7, ge=1, le=365)
    thin_after_days: int | None = Field(default=None, ge=30, le=36500)


class Settings(Section):
    timezone: ZoneName = DEFAULT_TIMEZONE
    # The zone of the rig's clock, where that is not the greenhouse's.
    rig_timezone: ZoneName | None = None
    crop: str = "tomato"
    temperature_unit: Literal["C", "F"] = "C"
    invert_light: bool = True
    # The stock firmware's schedule.
    watering_times: tuple[ClockTime, ...] = (time(6), time(16))
    # Sensors that raise no alerts, such as one that has been taken out.
    unwatched: tuple[str, ...] = ()
    firebase: Firebase | None = None
    more_firebase: tuple[Firebase, ...] = ()
    daytime: Hours = Hours(start=time(6), end=time(18))
    reservoir: Reservoir = Reservoir()
    targets: dict[str, Target] = Field(default_factory=dict)
    notifications: Notifications = Notifications()
    storage: Storage = Storage()
    devices: dict[str, DeviceSettings] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _usable_targets(self) -> Self:
        for key in self.targets:
            sensor = self.in_units(sensor_for(key))
            if sensor.key != key:
                raise ValueError(f"the target for {key} must be named {sensor.key}")
            for name, (low, high) in zip(("day", "night", "critical"), self.limits(sensor), strict=True):
                if low is not None and high is not None and low >= high:
                    raise ValueError(
                        f"low must be below high, but the {name} limits of {sensor.name.lower()} "
                        f"are {sensor.format(low)} and {sensor.format(high)}"
                    )
        return self

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def rig_zone(self) -> ZoneInfo:
        return ZoneInfo(self.rig_timezone or self.timezone)

    @property
    def connections(self) -> list[Firebase]:
        return [*filter(None, [self.firebase]), *self.more_firebase]

    def device(self, key: str) -> DeviceSettings:
        return self.devices.get(key, DeviceSettings())

    def for_device(self, key: str) -> Self:
        """With the device's own crop and zone in place of the greenhouse's."""
        own = self.device(key).model_dump(exclude={"name"}, exclude_none=True)
        return self.model_copy(update=own) if own else self

    def in_units(self, sensor: Sensor) -> Sensor:
        return sensor.in_fahrenheit() if self.temperature_unit == "F" else sensor

    def limits(self, sensor: Sensor) -> Limits:
        return self.targets.get(sensor.key, Target()).over(default_limits(self.crop, sensor))


def load_settings(home: Path) -> Settings:
    return toml_files.load(Settings, document(home, SETTINGS_FILE))


def update_settings(home: Path, **changes: Any) -> Settings:
    """Saves these top-level settings, and keeps the rest of the file as it is. None removes one."""
    return toml_files.update(Settings, document(home, SETTINGS_FILE), lambda: changes)
