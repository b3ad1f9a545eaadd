"""Where in the dashboard an alert's chart is."""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from greenhouse.alerting.records import INSTALLATION, LEAF_KINDS, Alert
from greenhouse.config.sensors import sensor_for
from greenhouse.config.settings import Settings
from greenhouse.readings.cameras import Camera
from greenhouse.readings.devices import Device


class Place(NamedTuple):
    page: str
    query: dict[str, str]

    def url(self, settings: Settings) -> str | None:
        """None until the dashboard's public address is known."""
        base = settings.notifications.public_url
        address = f"{self.page.replace('_', '-')}?{urlencode(self.query)}".rstrip("?")
        return f"{base.rstrip('/')}/{address}" if base else None


def chart_of(alert: Alert, devices: Sequence[Device | Camera]) -> Place:
    if alert.device == INSTALLATION:
        return Place("settings", {"section": "Storage"})
    name = rig_name(alert, devices)
    if alert.kind in LEAF_KINDS:
        return Place("leaf_health", {"camera": name} if name else {})
    query = {"sensors": sensor_for(alert.sensor).name} if alert.sensor else {}
    return Place("climate", query | ({"rig": name} if name else {}))


def rig_name(alert: Alert, devices: Sequence[Device | Camera]) -> str | None:
    """Of the rig or the camera, only where there are several."""
    alike = [each for each in devices if isinstance(each, Camera) == (alert.kind in LEAF_KINDS)]
    return next((each.name for each in alike if each.key == alert.device), None) if len(alike) > 1 else None
