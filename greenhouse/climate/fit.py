"""Whether the days before a photo suited the disease that it seems to show. Context, never evidence."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from greenhouse.climate.air import load_air
from greenhouse.climate.days import air_days
from greenhouse.climate.favourable import FAVOURABLE
from greenhouse.climate.pressure import MODELLED_CROP, favoured
from greenhouse.config.settings import Settings
from greenhouse.readings.devices import Device
from greenhouse.store import Store
from greenhouse.times import day_start

# Most of these diseases show a week or more after infection, so a shorter history settles nothing.
LEAST_DAYS, MOST_DAYS = 7, 14


@dataclass(frozen=True)
class Fit:
    # None where too many hours are unknown.
    fits: bool | None
    reason: str


def climate_fit(
    store: Store, device: Device, settings: Settings, crop: str, label: str, time: datetime
) -> Fit | None:
    """None where the air has no known bearing on the disease, or is not measured."""
    if crop != MODELLED_CROP or label not in FAVOURABLE:
        return None
    span = min(max((time - device.first_seen).days, LEAST_DAYS), MOST_DAYS)
    start = day_start(time.astimezone(settings.zone).date() - timedelta(span - 1), settings.zone)
    air = load_air(store, device, start, time)
    if air is None:
        return None
    days, thermometer = air_days(air, start, time, settings.zone), device.channels["temperature"].sensor
    level, reason = favoured(label, days, thermometer)
    # One long spell is enough to infect, however dry the rest of the week was.
    spell = any(favoured(label, [day], thermometer)[0] == "high" for day in days)
    return Fit(True if spell else None if level == "unknown" else level != "low", reason)
