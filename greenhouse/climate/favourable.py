"""The air in which each tomato disease or pest thrives."""

from dataclasses import dataclass

from greenhouse.config.sensors import Sensor
from greenhouse.readings.traces import Flags, Values


@dataclass(frozen=True)
class Favourable:
    """Inclusive ranges, in °C and %."""

    coldest: float
    warmest: float | None
    driest: float = 0
    dampest: float | None = None

    def holds(self, temperature: Values, humidity: Values) -> Flags:
        met = (temperature >= self.coldest) & (humidity >= self.driest)
        if self.warmest is not None:
            met &= temperature <= self.warmest
        if self.dampest is not None:
            met &= humidity <= self.dampest
        return met

    def words(self, thermometer: Sensor) -> str:
        coldest, unit = f"{thermometer.shown(self.coldest):.0f}", thermometer.unit
        if self.warmest is None:
            warmth = f"{coldest} {unit} or more"
        else:
            warmth = f"{coldest} to {thermometer.shown(self.warmest):.0f} {unit}"
        if self.dampest is None:
            return f"{warmth} with humidity of {self.driest:g}% or more"
        lower = f"of {self.driest:g} to" if self.driest else "up to"
        return f"{warmth} with humidity {lower} {self.dampest:g}%"


FAVOURABLE = {
    "late_blight": Favourable(10, 26, driest=90),
    "early_blight": Favourable(15, 30, driest=90),
    "septoria_leaf_spot": Favourable(20, 25, driest=90),
    "target_spot": Favourable(16, 32, driest=90),
    "leaf_mold": Favourable(10, 32, driest=85),
    "powdery_mildew": Favourable(20, 25, driest=70, dampest=85),
    "spider_mites": Favourable(26, None, dampest=50),
}
