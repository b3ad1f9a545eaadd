"""Is anything wrong? The one answer that the overview and the status command share."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from greenhouse.alerting.checking import check_alerts
from greenhouse.alerting.records import Alert, open_alerts
from greenhouse.cameras import devices_beside
from greenhouse.devices import Device, list_devices
from greenhouse.settings import Settings
from greenhouse.store import Store

State = Literal["ok", "warning", "critical", "no_data"]
WORST_FIRST: tuple[State, ...] = ("critical", "no_data", "warning", "ok")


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
    """Checked afresh, so right with or without a recorder. Worst first, and then the most recently heard.

    A camera's alerts go with a device beside it, and those of uploads with the one heard last.
    """
    check_alerts(store, settings, now)
    devices, alerts = list_devices(store, settings), open_alerts(store)
    own: dict[str, list[Alert]] = {device.key: [] for device in devices}
    for alert in alerts if devices else ():
        key = alert.device if alert.device in own else devices_beside(store, alert.device, devices)[0].key
        own[key].append(alert)
    statuses = [DeviceStatus(device, own[device.key]) for device in devices]
    return sorted(statuses, key=lambda status: WORST_FIRST.index(status.state))
