"""A layout in sentences."""

from collections.abc import Iterator

from data_sources.layout import EACH, Feed, Layout, Meaning
from greenhouse.config.sensors import SENSORS, sensor_for

MOST_FEEDS = 20
_SHAPES = {
    "latest": "the latest values",
    "list": "a list",
    "days": "a list for each day",
    "reused": "a recycled list",
}


def describe_layout(layout: Layout) -> Iterator[str]:
    for feed in layout.readings[:MOST_FEEDS]:
        device = "each device" if EACH in feed.device else f"device {feed.device}"
        fields = (_field(name, meaning) for name, meaning in feed.fields.items() if not meaning.unless)
        left_out = f" Left out: {', '.join(feed.ignore)}." if feed.ignore else ""
        yield (
            f"/{feed.path} holds {_SHAPES[feed.shape]} of {device}, {_dating(feed)}: "
            f"{'; '.join(fields)}.{left_out}"
        )
    if len(layout.readings) > MOST_FEEDS:
        yield f"The mapping lists {len(layout.readings) - MOST_FEEDS} more places with readings."
    if layout.camera_lists:
        yield f"Photos are listed in {', '.join(f'/{each.path}' for each in layout.camera_lists)}."


def _dating(feed: Feed) -> str:
    if feed.time:
        return f"dated by {' and '.join(feed.time)}"
    return "dated by its keys" if feed.shape in ("list", "days") else "with no time field"


def _field(name: str, meaning: Meaning) -> str:
    if meaning.relay:
        relay = sensor_for(meaning.relay, "relay")
        return f"{name} is the relay {relay.inline_name}{', inverted' if meaning.inverted else ''}"
    sensor = sensor_for(meaning.sensor or "")
    unit = meaning.unit or sensor.unit
    if sensor.key not in SENSORS and not unit:
        words = f"{name} is kept as {sensor.key}"
    else:
        words = name if name == sensor.inline_name else f"{name} is {sensor.inline_name}"
    codes = " or ".join(f"{code:g}" for code in meaning.faults)
    return words + (f" in {unit}" if unit else "") + (f", where {codes} means failure" if codes else "")
