"""Is anything wrong? The one answer that the overview and the status command share."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from greenhouse.alerts import Alert, open_alerts
from greenhouse.devices import Device, list_devices
from greenhouse.settings import Settings
from greenhouse.store import Store

State = Literal["ok", "warning", "critical", "no_data"]


@dataclass(frozen=True)
class DeviceStatus:
    device: Device
    # Worst first.
    alerts: list[Alert]

    @property
    def state(self) -> State:
        if any(alert.kind == "no_data" for alert in self.alerts):
            return "no_data"
        return self.alerts[0].severity if self.alerts else "ok"


def device_statuses(store: Store, settings: Settings, now: datetime) -> list[DeviceStatus]:
    """The most recently heard device first. Empty when there is no data yet."""
    return [
        DeviceStatus(device, open_alerts(store, device, settings, now))
        for device in list_devices(store, settings)
    ]
