"""Times and numbers as a grower would say them."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta, tzinfo

from greenhouse.config.sensors import Band, Sensor
from greenhouse.config.targets import Limits
from greenhouse.leaves.lesion_growth import LEAST_DAYS, TreatmentEffect
from greenhouse.times import in_words

MISSING = "\N{EM DASH}"
YEAR_GOES_WITHOUT_SAYING = timedelta(days=180)


def ago(time: datetime, now: datetime) -> str:
    if now - time < timedelta(minutes=1):
        return "just now"
    return f"{in_words(now - time)} ago".replace("minutes", "min").replace("minute", "min")


def day_name(day: date) -> str:
    return f"{day.day} {day:%b}"


def moment(time: datetime, zone: tzinfo) -> str:
    """A time on the greenhouse's clock, such as "2 Jun, 06:30"."""
    local = time.astimezone(zone)
    year = f" {local.year}" if datetime.now(zone) - local > YEAR_GOES_WITHOUT_SAYING else ""
    return f"{day_name(local)}{year}, {local:%H:%M}"


def percent(value: float | None) -> str:
    return MISSING if value is None else f"{value:.1f}%"


def chance(probability: float) -> str:
    """Whole percent, never rounded up to certainty."""
    return f"{min(99, round(100 * probability))}%"


def listed(items: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def limits_words(sensor: Sensor, limits: Limits, lead: str = "Target, shaded") -> str:
    """Empty where there is no target."""

    def band_words(band: Band) -> str:
        low, high = (None if limit is None else sensor.format(limit) for limit in band)
        if low and high:
            return f"{low.removesuffix(sensor.unit).strip()} to {high}"
        return f"at least {low}" if low else f"at most {high}" if high else ""

    day, night = band_words(limits.day), band_words(limits.night)
    words = day if day == night else f"{day or 'none'} by day, {night or 'none'} at night"
    return f"{lead}: {words}." if words else ""


def growth_words(effect: TreatmentEffect) -> str:
    if effect.before is None or effect.after is None:
        side = "before" if effect.before is None else "after"
        return f"A comparison needs {LEAST_DAYS} days of frames {side} it, from one camera position."
    return f"Lesions changed by {effect.before:+.1f} points a day before, and by {effect.after:+.1f} after."


def zone_name(zone: tzinfo) -> str:
    return f"{str(zone).rpartition('/')[2].replace('_', ' ')} time"


def rig_label_name(label: str) -> str:
    """The rig's class names, such as "Tomato_mosaic_virus", in ordinary words. Other text is left alone."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z_ -]*", label):
        return label
    return label.replace("_", " ").removeprefix("Tomato ").partition(" Two-spotted")[0].capitalize()
