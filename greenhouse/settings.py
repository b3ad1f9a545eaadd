"""The settings file: one TOML document in the data folder, which can be edited by hand."""

from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tomlkit
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator
from tomlkit.exceptions import TOMLKitError

from greenhouse.errors import LeafwatchError
from greenhouse.sensors import Band, Sensor

SETTINGS_FILE = "settings.toml"
# The stock firmware's clock is fixed at UTC+7.
DEFAULT_TIMEZONE = "Asia/Jakarta"


def check_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone; use a name such as Europe/Berlin") from None
    return name


ZoneName = Annotated[str, AfterValidator(check_zone)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Firebase(Section):
    url: str
    # Where the key file is. The key itself is never copied.
    credentials: Path | None = None
    bucket: str | None = None


class Reservoir(Section):
    depth_cm: float = Field(default=28, gt=0)
    larger_means: Literal["emptier", "fuller"] = "emptier"

    def percent_full(self, distance_cm: float) -> float:
        share = min(distance_cm / self.depth_cm, 1)
        return 100 * (share if self.larger_means == "fuller" else 1 - share)

    def describe(self) -> str:
        return f"Taken as {self.depth_cm:g} cm deep, with a larger distance meaning {self.larger_means}."


class Target(Section):
    low: float | None = None
    high: float | None = None

    @model_validator(mode="after")
    def _in_order(self) -> "Target":
        if self.low is not None and self.high is not None and self.low >= self.high:
            raise ValueError("low must be below high")
        return self


class Settings(Section):
    timezone: ZoneName = DEFAULT_TIMEZONE
    # The zone of the rig's clock, where that is not the greenhouse's.
    rig_timezone: ZoneName | None = None
    crop: str = "tomato"
    invert_light: bool = True
    photo_folder: Path | None = None
    firebase: Firebase | None = None
    reservoir: Reservoir = Reservoir()
    targets: dict[str, Target] = {}
    device_names: dict[str, str] = {}

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def rig_zone(self) -> ZoneInfo:
        return ZoneInfo(self.rig_timezone or self.timezone)

    def target(self, sensor: Sensor) -> Band | None:
        own = self.targets.get(sensor.key)
        return Band(own.low, own.high) if own else sensor.target


def load_settings(home: Path) -> Settings:
    path = home / SETTINGS_FILE
    return _validate(_read(path), path)


def update_settings(home: Path, **changes: Any) -> Settings:
    """Saves these top-level settings, and keeps the rest of the file as it is. None removes one."""
    path = home / SETTINGS_FILE
    document = _read(path)
    plain = _validate({**document.unwrap(), **changes}, path).model_dump(mode="json", exclude_none=True)
    for name, value in changes.items():
        if value is None:
            document.pop(name, None)
        else:
            document[name] = plain[name]
    home.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".tmp")
    draft.write_text(tomlkit.dumps(document), encoding="utf-8")
    draft.replace(path)
    return load_settings(home)


def _read(path: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return tomlkit.document()
    except (TOMLKitError, UnicodeDecodeError, OSError) as error:
        raise LeafwatchError(f"{path} cannot be read ({error}); correct it or delete it.") from error


def _validate(values: Any, path: Path) -> Settings:
    try:
        return Settings.model_validate(
            values.unwrap() if isinstance(values, tomlkit.TOMLDocument) else values
        )
    except ValidationError as error:
        problem = error.errors()[0]
        name = ".".join(map(str, problem["loc"]))
        reason = problem["msg"].removeprefix("Value error, ")
        raise LeafwatchError(f"The setting {name} is wrong ({reason}); correct it in {path}.") from None
