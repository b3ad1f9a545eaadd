"""Writes findings down as alerts. Entering the same finding again changes nothing."""

from dataclasses import asdict, replace
from itertools import takewhile

import sqlalchemy as sa

from greenhouse.alerting.findings import Finding, Problem
from greenhouse.alerting.records import Alert, Told, change_alert, read_alerts, same_trouble
from greenhouse.store.care_schema import alerts
from greenhouse.times import to_seconds


class Ledger:
    """One device's alerts, within one transaction. New ones start as `told`."""

    def __init__(self, connection: sa.Connection, device: str, told: Told) -> None:
        self._connection = connection
        self._device = device
        self._told = told

    def enter(self, finding: Finding, after: int, now: int) -> None:
        """Replays what is new since `after`, then makes the present agree with the finding's last word."""
        if not finding.changes:
            return
        latest = self._latest(finding)
        settled = max(after, to_seconds(latest.cleared or latest.opened)) if latest else after
        for time, problem in finding.changes:
            if time <= settled:
                continue
            if problem:
                latest = self._raise(finding, latest, problem, time)
            elif latest and not latest.cleared:
                latest = self._close(finding, latest, time)
        standing = [
            change.problem
            for change in takewhile(lambda change: change.problem, reversed(finding.changes))
            if change.problem
        ]
        if standing:
            self._raise(finding, latest, _merged(standing), now)
        elif latest and not latest.cleared:
            self._close(finding, latest, now, withdrawn=True)

    def revive(self) -> None:
        """Trouble first seen in old data is news after all, once the device is heard and still has it."""
        old = alerts.update().filter_by(device=self._device, told="unsaid", cleared=None)
        self._connection.execute(old.values(told="waiting"))

    def _latest(self, finding: Finding) -> Alert | None:
        own = same_trouble(self._device, finding.kind, finding.subject)
        newest = sa.select(sa.func.max(alerts.c.id)).where(own).scalar_subquery()
        return next(iter(read_alerts(self._connection, alerts.c.id == newest)), None)

    def _raise(self, finding: Finding, latest: Alert | None, problem: Problem, time: int) -> Alert | None:
        values = asdict(problem)
        if latest and not latest.cleared:
            values["since"] = min(problem.since, to_seconds(latest.since))
            if latest.excess > problem.excess:
                values |= {"excess": latest.excess, "message": latest.message}
            if latest.severity == "critical":
                values["severity"] = "critical"
            elif problem.severity == "critical":
                values |= {"acknowledged": None, "snoozed_until": None}
            change_alert(self._connection, latest.id, **values)
        elif not self._accounted_for(finding, problem, time):
            names = {"device": self._device, "kind": finding.kind, "subject": finding.subject}
            self._connection.execute(alerts.insert().values(**names, **values, opened=time, told=self._told))
        return self._latest(finding)

    def _close(self, finding: Finding, alert: Alert, time: int, *, withdrawn: bool = False) -> Alert | None:
        change_alert(self._connection, alert.id, cleared=time, withdrawn=withdrawn)
        return self._latest(finding)

    def _accounted_for(self, finding: Finding, problem: Problem, time: int) -> bool:
        cause = (alerts.c.device == self._device) & alerts.c.kind.in_(finding.unless)
        cause &= alerts.c.sensor == problem.sensor
        # An effect can outlast its cause by a little, as a tank is still low when its pump has started.
        covers = (alerts.c.opened <= time) & (alerts.c.cleared.is_(None) | (alerts.c.cleared > problem.since))
        return bool(finding.unless and read_alerts(self._connection, cause, covers, limit=1))


def _merged(newest_first: list[Problem]) -> Problem:
    critical = any(problem.severity == "critical" for problem in newest_first)
    since = min(problem.since for problem in newest_first)
    worst = max(newest_first, key=lambda problem: problem.excess)
    return replace(worst, since=since, severity="critical" if critical else "warning")
