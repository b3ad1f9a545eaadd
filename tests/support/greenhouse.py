"""A store with a recorder and a clock that the test moves."""

from datetime import UTC, datetime, timedelta

from data_sources.memory import MemoryTree
from data_sources.source import Source
from greenhouse.alerting.status import device_statuses
from greenhouse.config.settings import Settings
from greenhouse.files.export import reading_rows
from greenhouse.polling.recorder import Recorder
from greenhouse.readings.devices import list_devices
from tests.support.rig import UID, node

START = datetime(2026, 6, 1, tzinfo=UTC)
STEP = timedelta(minutes=3)


class Greenhouse:
    def __init__(self, store, source=None, **settings):
        self.store = store
        self.now = START
        self.source = source or Source("memory", MemoryTree({}))
        self.restart(**settings)

    def restart(self, **settings):
        self.settings = Settings(**settings)
        self.recorder = Recorder(self.store, self.source, self.settings, clock=lambda: self.now)

    def record(self, rows):
        """One report every three minutes, each with these changes. `now` ends at the last."""
        times = [self.now + STEP * index for index in range(1, len(rows) + 1)]
        self.now = times[-1]
        self.recorder.take_snapshots(
            # The air is never quite still, unless a row says so.
            (
                time,
                {
                    UID: node(
                        time,
                        **{"temperature": 24 + time.minute / 100, "humidity": 70 + time.minute / 100} | row,
                    )
                },
            )
            for time, row in zip(times, rows, strict=True)
        )

    def wait(self, **duration):
        self.now += timedelta(**duration)

    def channel(self, sensor):
        return list_devices(self.store, self.settings)[0].channels[sensor]

    def status(self):
        return device_statuses(self.store, self.settings, self.now)[0]

    def alerts(self):
        return [(alert.kind, alert.sensor) for alert in self.status().alerts]

    def rows(self, sensor):
        return [row for row in reading_rows(self.store, self.settings.zone) if row["sensor"] == sensor]

    def values(self, sensor):
        return [row["value"] for row in self.rows(sensor)]

    def times(self, sensor="temperature"):
        return [datetime.fromisoformat(row["time"]) for row in self.rows(sensor)]
