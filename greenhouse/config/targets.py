"""The limits that a sensor is held to: by day, by night, and those beyond which the plants are at risk."""

from typing import NamedTuple

from greenhouse.config.sensors import Band, Sensor


class Limits(NamedTuple):
    day: Band
    night: Band
    safe: Band

    @property
    def watched(self) -> bool:
        return any(band != Band() for band in self)


# Where trouble begins, which is wider than the ideal.
CROP_LIMITS = {
    "tomato": {
        "temperature": Limits(Band(18, 30), Band(16, 28), Band(10, 35)),
        "humidity": Limits(Band(50, 85), Band(50, 90), Band()),
    },
    "mango": {
        "temperature": Limits(Band(18, 37), Band(12, 32), Band(5, 42)),
        "humidity": Limits(Band(35, 90), Band(35, 95), Band()),
    },
    "rice": {
        "temperature": Limits(Band(20, 35), Band(17, 30), Band(12, 38)),
        "humidity": Limits(Band(50, 90), Band(50, 95), Band()),
    },
}


def default_limits(crop: str, sensor: Sensor) -> Limits:
    general = sensor.target or Band()
    # A second thermometer, `temperature_2`, is held to the limits of the first.
    key = sensor.key.rstrip("0123456789").removesuffix("_") if sensor.unit else sensor.key
    return CROP_LIMITS.get(crop, {}).get(key, Limits(general, general, sensor.safe or Band()))
