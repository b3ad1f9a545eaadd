"""The stretch of a device's history that its rules read."""

from functools import cached_property

import numpy as np

from greenhouse.alerting.findings import Change
from greenhouse.config.settings import Settings
from greenhouse.readings.devices import Channel, Device
from greenhouse.readings.traces import Times, Trace, load_trace, trusted
from greenhouse.store import Store
from greenhouse.times import DAY, to_seconds


class Evidence:
    """Readings from a day before `since`, so that a trouble that began earlier is seen as a whole."""

    def __init__(self, store: Store, device: Device, settings: Settings, since: int, now: int) -> None:
        self.device = device
        self.settings = settings
        self.since = since
        self.now = now
        self._store = store
        self._loaded: dict[tuple[int, int], Trace] = {}

    def watched(self, key: str) -> Channel | None:
        return None if key in self.settings.unwatched else self.device.channels.get(key)

    def raw(self, channel: Channel, days: int = 1) -> Trace:
        if (channel.id, days) not in self._loaded:
            start, end = self.since - days * DAY, to_seconds(self.device.last_seen)
            self._loaded[channel.id, days] = load_trace(self._store, channel, start, end)
        return self._loaded[channel.id, days]

    def trusted(self, channel: Channel, days: int = 1) -> Trace:
        return trusted(self.raw(channel, days), channel.sensor)

    @cached_property
    def reports(self) -> Times:
        """When the device said anything at all."""
        return np.unique(np.concatenate([self.raw(each).times for each in self.device.channels.values()]))

    def clean_slate(self, channel: Channel) -> list[Change]:
        """Nothing was wrong before a channel's first report, if that is in view."""
        first = to_seconds(channel.first_report)
        return [Change(first - 1, None)] if first >= self.since - DAY else []
