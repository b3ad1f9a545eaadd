"""Alerts as they are stored, and what a person can do with one."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

import sqlalchemy as sa

from greenhouse.store import Store
from greenhouse.store.care_schema import alert_checks, alerts
from greenhouse.times import optional_time, to_seconds

Severity = Literal["warning", "critical"]
Kind = Literal[
    "no_data",
    "probe_fault",
    "flat_line",
    "too_low",
    "too_high",
    "pump_off",
    "pump_dry",
    "missed_watering",
    "reservoir_low",
    "silent_camera",
    "repeated_result",
    "disease_suspected",
    "disease_confirmed",
    "lesions_rising",
    "disk_low",
    "backup_failed",
]
# waiting: nothing said yet. held: kept back by quiet hours. digest: left to the daily digest.
# warning, critical: said to be that, so its end is still to be told. done: all has been said.
# unsaid: it was never news, being old or over too soon.
Told = Literal["waiting", "held", "digest", "warning", "critical", "done", "unsaid"]

DISEASE_KINDS: tuple[Kind, ...] = ("disease_suspected", "disease_confirmed", "lesions_rising")
LEAF_KINDS: tuple[Kind, ...] = ("silent_camera", "repeated_result", *DISEASE_KINDS)
# Stands in for a device in alerts about Leafwatch's own disk and backups.
INSTALLATION = "this installation"
# A snooze that ends later than this was made by a clock that was ahead.
LONGEST_SNOOZE = timedelta(days=8)


@dataclass(frozen=True, kw_only=True)
class Alert:
    id: int
    device: str
    kind: Kind
    subject: str
    sensor: str | None
    # The worst that it has been.
    severity: Severity
    # A clause, such as "temperature is too high".
    title: str
    message: str
    advice: str
    excess: float
    since: datetime
    opened: datetime
    cleared: datetime | None
    withdrawn: bool
    acknowledged: datetime | None
    snoozed_until: datetime | None
    told: Told

    @property
    def heading(self) -> str:
        return self.title[:1].upper() + self.title[1:]

    def snoozed(self, now: datetime) -> bool:
        return self.snoozed_until is not None and now < self.snoozed_until <= now + LONGEST_SNOOZE


def read_alerts(connection: sa.Connection, *which: Any, limit: int | None = None) -> list[Alert]:
    """Newest first."""
    query = alerts.select().where(*which).order_by(alerts.c.opened.desc(), alerts.c.id.desc()).limit(limit)
    return [_alert(dict(row)) for row in connection.execute(query).mappings()]


def _alert(row: dict[str, Any]) -> Alert:
    for name in ("since", "opened", "cleared", "acknowledged", "snoozed_until"):
        row[name] = optional_time(row[name])
    return Alert(**row)


def same_trouble(device: str, kind: Kind, subject: str) -> sa.ColumnElement[bool]:
    return (alerts.c.device == device) & (alerts.c.kind == kind) & (alerts.c.subject == subject)


def change_alert(connection: sa.Connection, alert_id: int, **values: Any) -> None:
    connection.execute(alerts.update().where(alerts.c.id == alert_id).values(values))


def recheck_soon(connection: sa.Connection) -> None:
    """For when readings were added anywhere but at the end."""
    connection.execute(alert_checks.update().values(fingerprint=None))


def open_alerts(store: Store) -> list[Alert]:
    """Worst first, then disease, then newest."""
    with store.read() as connection:
        found = read_alerts(connection, alerts.c.cleared.is_(None))
    return sorted(found, key=lambda alert: (alert.severity != "critical", alert.kind not in DISEASE_KINDS))


def alerts_between(store: Store, start: datetime, end: datetime, limit: int | None = None) -> list[Alert]:
    """Those that were open at some time in the range, newest first."""
    not_over = alerts.c.cleared.is_(None) | (alerts.c.cleared >= to_seconds(start))
    with store.read() as connection:
        return read_alerts(connection, not_over, alerts.c.since <= to_seconds(end), limit=limit)


def acknowledge(store: Store, alert_id: int, now: datetime) -> None:
    """Ends its reminders. It stays open until the trouble is over."""
    with store.write() as connection:
        change_alert(connection, alert_id, acknowledged=to_seconds(now), snoozed_until=None)


def snooze(store: Store, alert_id: int, until: datetime) -> None:
    """Silences this trouble until then, unless it turns critical. If it lasts, it is sent again."""
    with store.write() as connection:
        change_alert(connection, alert_id, snoozed_until=to_seconds(until), acknowledged=None)
