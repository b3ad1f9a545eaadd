"""Is anything wrong? The one answer that the overview and the status command share."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Literal

from greenhouse.alerting.checking import check_alerts
from greenhouse.alerting.records import Alert, open_alerts
from greenhouse.config.settings import Settings
from greenhouse.errors import LeafwatchError
from greenhouse.readings.cameras import devices_beside
from greenhouse.readings.devices import MOST_AHEAD, Device, list_devices
from greenhouse.store import Store
from greenhouse.store.troubles import noting_stoppage

State = Literal["ok", "warning", "critical", "no_data"]
WORST_FIRST: tuple[State, ...] = ("critical", "no_data", "warning", "ok")


@dataclass(frozen=True)
class DeviceStatus:
    device: Device
    # Worst first.
    alerts: list[Alert]
    # Its state at best, where the alerts cannot be trusted to be complete.
    at_best: State = "ok"

    @property
    def state(self) -> State:
        if any(alert.kind == "no_data" for alert in self.alerts):
            return "no_data"
        alerted: State = self.alerts[0].severity if self.alerts else "ok"
        return min(alerted, self.at_best, key=WORST_FIRST.index)


def device_statuses(store: Store, settings: Settings, now: datetime) -> list[DeviceStatus]:
    """Checked afresh, so right with or without a recorder. Worst first, and then the most recently heard.

    A camera's alerts go with a device beside it, and those of uploads with the one heard last.
    """
    checked = False
    # What is stored must still show when the disk is full.
    with suppress(LeafwatchError), noting_stoppage(store, "alerts"):
        check_alerts(store, settings, now)
        checked = True
    devices, alerts = list_devices(store, settings), open_alerts(store)
    own: dict[str, list[Alert]] = {device.key: [] for device in devices}

    @cache
    def shown_with(key: str) -> str:
        return key if key in own else devices_beside(store, key, devices)[0].key

    for alert in alerts if devices else ():
        own[shown_with(alert.device)].append(alert)
    statuses = [
        DeviceStatus(device, own[device.key], _at_best(device, now, checked=checked)) for device in devices
    ]
    return sorted(statuses, key=lambda status: WORST_FIRST.index(status.state))


def _at_best(device: Device, now: datetime, *, checked: bool) -> State:
    if checked and device.last_seen - now <= MOST_AHEAD:
        return "ok"
    return "no_data" if all(channel.stale(now) for channel in device.channels.values()) else "warning"
