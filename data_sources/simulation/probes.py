"""What the rig's probes and relays read at any moment of a scenario, in the firmware's own words."""

import math
import random
from datetime import datetime, timedelta

from data_sources.simulation.scenario import DAY, Scenario, Trouble

WATERING_HOURS = (6, 16)
TIMED_OUT = 65535
THERMOMETER_ERROR = 85.0
REFILL_DAYS = 9
FEED_DAYS = 7
BUFFER_CYCLE_DAYS = 0.55


def read_probes(scenario: Scenario, time: datetime) -> dict[str, object]:
    """The ESP32's node without its timestamp. The same scenario and time always give the same values."""
    jitter = _jitter(scenario, time)
    temperature, humidity = _air(scenario, scenario.began(Trouble.FLAT_LINE, time) or time)
    buffer_level, buffer_pump = _buffer(scenario, time)
    fed = 1 - scenario.day(time) % FEED_DAYS / FEED_DAYS
    potassium = round(185 + 45 * fed + jitter.gauss(0, 0.35))
    return {
        "temperature": THERMOMETER_ERROR if scenario.has(Trouble.SPIKE, time) else temperature,
        "humidity": humidity,
        "moisture": round(_soil_moisture(scenario, time) + jitter.gauss(0, 0.35)),
        "waterlevel": round(min(28.0, _reservoir_distance(scenario, time) + jitter.gauss(0, 0.04)), 2),
        "wateranalog": round(buffer_level),
        "natrium": round(120 + 40 * fed + jitter.gauss(0, 0.35)),
        "phosphorus": round(48 + 16 * fed + jitter.gauss(0, 0.15)),
        "kalium": TIMED_OUT if scenario.has(Trouble.DEAD_PROBE, time) else potassium,
        "relays": {
            "Light": "OFF" if 5 <= scenario.hour(time) < 21 else "ON",  # active-low: "OFF" means lit
            "Fan": "OFF",
            "Left Pump": "OFF",  # the five-second waterings fall between samples
            "Right Pump": "OFF",
            "Buffer Pump": "ON" if buffer_pump else "OFF",
        },
    }


def _jitter(scenario: Scenario, time: datetime) -> random.Random:
    return random.Random(scenario.seed << 40 | int(time.timestamp()))


def _weather(scenario: Scenario, time: datetime) -> float:
    """From -1 to 1, wandering over hours and days."""
    day = scenario.day(time) + 17 * scenario.seed
    waves = ((0.5, 6.7), (0.3, 2.3), (0.12, 0.37), (0.08, 0.083))
    return sum(size * math.sin(math.tau * day / period) for size, period in waves)


def _air(scenario: Scenario, time: datetime) -> tuple[float, float]:
    jitter = _jitter(scenario, time)
    hour = scenario.hour(time)
    warmth = 0.5 + 0.5 * math.tanh(4 * math.sin(math.tau * (hour - 6) / 24))
    sun = max(0.0, math.sin(math.tau * (hour - 7) / 24))
    weather = _weather(scenario, time)
    temperature = 17.8 + 4.6 * warmth + sun * (2.6 + 1.3 * weather) + 0.6 * weather
    temperature += 17 * scenario.strength(Trouble.HEAT_WAVE, time) - 10 * scenario.strength(
        Trouble.COLD_SNAP, time
    )
    humidity = 75.5 - 6 * warmth - 4 * sun - 2.5 * weather
    humidity += (20 + 2 * sun) * scenario.strength(Trouble.HUMID_SPELL, time)
    return round(temperature + jitter.gauss(0, 0.08), 1), round(humidity + jitter.gauss(0, 0.3), 1)


def _soil_moisture(scenario: Scenario, time: datetime) -> float:
    hour = scenario.hour(time)
    for days_back in range(10):
        for hours_ago in sorted((hour - watering) % 24 + 24 * days_back for watering in WATERING_HOURS):
            if not scenario.has(Trouble.MISSED_WATERING, time - timedelta(hours=hours_ago)):
                return 8 + 60 * math.exp(-hours_ago / 60)
    return 8.0


def _reservoir_distance(scenario: Scenario, time: datetime) -> float:
    neglected = scenario.began(Trouble.NO_REFILL, time) or time
    return 4 + 1.3 * (scenario.day(neglected) % REFILL_DAYS + (time - neglected) / DAY)


def _buffer(scenario: Scenario, time: datetime) -> tuple[float, bool]:
    """The buffer tank's level, and whether its pump runs."""
    running_dry = scenario.began(Trouble.BUFFER_PUMP_DRY, time)
    failed = running_dry or scenario.began(Trouble.BUFFER_PUMP_OFF, time)
    phase = scenario.day(failed or time) / BUFFER_CYCLE_DAYS % 1
    filling = phase > 0.97
    level = 32 + 40 * ((phase - 0.97) / 0.03 if filling else 1 - phase / 0.97)
    if failed is None:
        return level, filling
    level = max(4.0, level - 75 * ((time - failed) / DAY))
    return level, running_dry is not None and level < 30
