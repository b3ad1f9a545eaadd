"""The one table of sensors. Tiles, charts, alerts, import and export all read it."""

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

Kind = Literal["sensor", "relay"]


class Band(NamedTuple):
    """An inclusive range. None leaves that side open."""

    low: float | None = None
    high: float | None = None

    def holds(self, value: float, margin: float = 0) -> bool:
        """Whether the value is inside by at least the margin."""
        return (self.low is None or value >= self.low + margin) and (
            self.high is None or value <= self.high - margin
        )


@dataclass(frozen=True, kw_only=True)
class Sensor:
    key: str
    name: str
    kind: Kind = "sensor"
    unit: str = ""
    decimals: int = 0
    aliases: tuple[str, ...] = ()
    valid: tuple[float, float] = (-math.inf, math.inf)
    fault_codes: tuple[float, ...] = ()
    # For any crop at any hour. `greenhouse.config.targets` has those that differ.
    target: Band | None = None
    # Outside this band the plants are at risk now.
    safe: Band | None = None
    # How far back inside its target a value must come to count as recovered.
    margin: float = 0
    # A working probe does not give one value for this long. If `stuck_at` is set, only those values count.
    flat_hours: float | None = None
    stuck_at: tuple[float, ...] = ()
    # Sensors in one housing fail together, and raise one alert under this name.
    probe: str | None = None
    # What to do when it is too low, and when it is too high.
    remedies: tuple[str, str] = ("Check it by hand.", "Check it by hand.")
    note: str = ""
    # From the stored unit to `unit`.
    scale: float = 1
    offset: float = 0

    @property
    def inline_name(self) -> str:
        """For the middle of a sentence."""
        return self.name if self.name[1:2].isupper() else self.name[:1].lower() + self.name[1:]

    def in_fahrenheit(self) -> "Sensor":
        return replace(self, unit="°F", scale=1.8, offset=32) if self.unit == "°C" else self

    def shown(self, stored: float) -> float:
        return stored * self.scale + self.offset

    def stored(self, shown: float) -> float:
        return (shown - self.offset) / self.scale

    def accepts(self, value: float) -> bool:
        return self.valid[0] <= value <= self.valid[1] and value not in self.fault_codes

    def format(self, value: float) -> str:
        if self.kind == "relay":
            return "On" if value else "Off"
        return f"{self.shown(value):z,.{self.decimals}f} {self.unit}".strip()


def _nutrient(key: str, *aliases: str) -> Sensor:
    # The probe's replies have no checksum, and 65535 is its time-out.
    return Sensor(
        key=key,
        name=key.capitalize(),
        unit="mg/kg",
        aliases=aliases,
        valid=(0, 2999),
        margin=5,
        probe="nutrient",
        remedies=("Confirm it with a soil test, then feed.", "Confirm it with a soil test, then feed less."),
    )


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


_TEMPERATURE = _names(
    "temp tem tmp temper temprature temperture tempreture temperatura temperatur temperatuur suhu sicaklik "
    "nhietdo teplota lampotila температура 温度 溫度 気温 온도 อุณหภูมิ"
)
_HUMIDITY = _names(
    "hum humi humid hmd rh humidty humdity humedad umidade humidade umidita umiditate humidite feuchte "
    "feuchtigkeit vochtigheid kelembaban kelembapan lembab nem doam wilgotnosc vlhkost kosteus влажность "
    "湿度 濕度 습도 ความชื้น"
)
_SHORT_RUNS = "Runs for 5 seconds at {}, which falls between readings: off does not mean unwatered."

SENSORS = {
    sensor.key: sensor
    for sensor in (
        Sensor(
            key="temperature",
            name="Temperature",
            unit="°C",
            decimals=1,
            aliases=_TEMPERATURE,
            valid=(-40, 80),
            target=Band(12, 35),
            safe=Band(5, 38),
            margin=1,
            flat_hours=2,
            probe="air",
            remedies=("Close the vents and heat.", "Open the vents, run the fan and shade the roof."),
        ),
        Sensor(
            key="humidity",
            name="Humidity",
            unit="%",
            aliases=_HUMIDITY,
            # A little over 100 is saturation.
            valid=(0, 105),
            fault_codes=(0,),
            target=Band(40, 90),
            margin=3,
            flat_hours=2,
            probe="air",
            remedies=(
                "Wet the paths or mist, and shade the roof.",
                "Vent and keep the air moving; at night, heat a little as well.",
            ),
        ),
        Sensor(
            key="soil_moisture",
            name="Soil moisture",
            unit="%",
            aliases=("moisture", "moist", "mois", "soil", "soilmoisture", "vwc"),
            valid=(0, 100),
            target=Band(20, None),
            safe=Band(10, None),
            margin=3,
            flat_hours=6,
            stuck_at=(0, 100),
            remedies=("Feel the soil, and water if it is dry.", "Water less, and check the drainage."),
        ),
        _nutrient("nitrogen", "natrium", "nitrogeno", "nitrogenio", "azote", "stickstoff", "氮"),
        _nutrient("phosphorus", "phosphorous", "phosphor", "phosphore", "fosfor", "fosforo", "磷"),
        _nutrient("potassium", "kalium", "potasium", "potasio", "potassio", "钾"),
        Sensor(
            key="reservoir_distance",
            name="Reservoir distance",
            unit="cm",
            decimals=1,
            aliases=("waterlevel",),
            valid=(0, 500),
            flat_hours=2,
            stuck_at=(28,),
            note="From the sensor to the water's surface.",
        ),
        Sensor(
            key="buffer_tank",
            name="Buffer tank",
            unit="%",
            aliases=("wateranalog",),
            valid=(0, 100),
            target=Band(20, None),
            margin=5,
            flat_hours=2,
            stuck_at=(0,),
            remedies=("Top up the tank, and check its pump.", "Check that its pump stops."),
        ),
        Sensor(key="co2", name="CO₂", unit="ppm", aliases=("carbondioxide", "二氧化碳"), valid=(1, 40_000)),
        Sensor(key="illuminance", name="Light level", unit="lx", aliases=("lux", "lx"), valid=(0, 200_000)),
        Sensor(key="grow_light", name="Grow light", kind="relay", aliases=("light",)),
        Sensor(key="fan", name="Fan", kind="relay"),
        Sensor(key="buffer_pump", name="Buffer pump", kind="relay", note="Runs while its tank is under 30%."),
        Sensor(key="sprinkler_pump", name="Sprinkler", kind="relay", note=_SHORT_RUNS.format("06:00")),
        Sensor(key="soil_pump", name="Soil pump", kind="relay", note=_SHORT_RUNS.format("06:00 and 16:00")),
    )
}

_BY_NAME = {
    (name, sensor.kind): sensor for sensor in SENSORS.values() for name in (sensor.key, *sensor.aliases)
}


@lru_cache(maxsize=1024)
def sensor_for(name: str, kind: Kind = "sensor") -> Sensor:
    """The sensor with this key or alias. Any other name stands for itself."""
    if known := _BY_NAME.get((name.lower(), kind)):
        return known
    first, _, number = name.rpartition("_")
    if number.isdecimal() and (like := SENSORS.get(first)) and like.kind == kind:
        return replace(like, key=name, name=f"{like.name} {number}", probe=None)
    # A number called "fan" is not the relay of that name, and must not share its history.
    key = f"{name}_{kind}" if name in SENSORS else name
    words = re.sub(r"(?<=[a-z]{2})[A-Z](?=[a-z])", lambda hump: f" {hump[0].lower()}", name)
    words = re.sub(r"(?<=[a-z]{2})(?=\d+$)|_", " ", words)
    words = words.lower() if words.isupper() and len(words) > 4 else words
    shown = "pH" if words.lower() == "ph" else words[:1].upper() + words[1:]
    return Sensor(key=key, name=shown, kind=kind, decimals=2)
