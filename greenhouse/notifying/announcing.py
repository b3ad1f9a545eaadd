"""Decides what is worth a message, and what can wait for the daily digest."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from greenhouse.alerting.records import Alert, Told, change_alert, read_alerts, same_trouble
from greenhouse.notifying.outbox import first_time, is_quiet, post
from greenhouse.notifying.recipients import Recipients
from greenhouse.notifying.sending import Message
from greenhouse.notifying.wording import Wording
from greenhouse.review.queue import decided_cases, urgent_count, waiting_cases
from greenhouse.store import Store
from greenhouse.store.care_schema import alerts
from greenhouse.times import to_seconds

# Long enough to span one night and the next.
RECURRING_WITHIN = timedelta(hours=36)
# A critical alert that keeps coming and going is sent this often, and after that only once it has lasted.
CRITICAL_REPEATS, THEN_AFTER = 3, timedelta(hours=1)
REMIND_AFTER = timedelta(hours=12)
# An answer waits this long in case it is undone, and is no news after a day.
ANSWER_AGES = timedelta(minutes=2), timedelta(days=1)
MOST_ANSWERS = 50


def announce_alerts(store: Store, wording: Wording, recipients: Recipients, now: datetime) -> None:
    """Each message is stored in the transaction that marks it as said."""
    unfinished = alerts.c.told.in_(("waiting", "held", "digest", "warning", "critical"))
    with store.write() as connection:
        for listed in reversed(read_alerts(connection, unfinished)):
            # Read again, as an older one may have handed on what was said.
            (alert,) = read_alerts(connection, alerts.c.id == listed.id)
            if alert.cleared:
                told, message = _after_end(connection, alert, alert.cleared, wording, now)
            else:
                told, message = _while_open(connection, alert, wording, now)
            if message:
                post(connection, recipients.growers, message, now)
                change_alert(connection, alert.id, snoozed_until=None)
            if told != alert.told:
                change_alert(connection, alert.id, told=told)
        _digest(connection, wording, recipients, now)


def announce_review(store: Store, wording: Wording, recipients: Recipients, now: datetime) -> None:
    urgent = [case for case in waiting_cases(store) if case.urgent] if urgent_count(store) else []
    answered = [
        (case, case.decision)
        for case in decided_cases(store, since=now - ANSWER_AGES[1], limit=MOST_ANSWERS)
        if case.decision and now - case.decision.time >= ANSWER_AGES[0]
        if case.lead.kind == "upload" or case.cause == "asked"
    ]
    if not urgent and not answered:
        return
    with store.write() as connection:
        new = [
            case for case in urgent if recipients.agronomists and first_time(connection, f"case {case.id}")
        ]
        if new:
            post(connection, recipients.agronomists, wording.urgent_cases(len(urgent)), now)
        for case, decision in answered:
            if first_time(connection, f"decision {decision.id}"):
                post(connection, recipients.growers, wording.answer(case, decision), now)


def _while_open(
    connection: sa.Connection, alert: Alert, wording: Wording, now: datetime
) -> tuple[Told, Message | None]:
    critical = alert.severity == "critical"
    said = alert.told == alert.severity or (alert.told == "digest" and not critical)
    snooze_over = alert.snoozed_until is not None and not alert.snoozed(now)
    if alert.acknowledged or alert.snoozed(now) or (said and not snooze_over):
        return alert.told, None
    earlier = [each for each in _others(connection, alert) if not critical or each.severity == "critical"]
    if any(each.snoozed(now) for each in earlier):
        return alert.told, None
    # One that was over before anyone was told, as in an import, does not make this one a repeat.
    repeats = sum(
        each.cleared is not None and alert.opened - each.cleared <= RECURRING_WITHIN and each.told != "unsaid"
        for each in earlier
    )
    flapping = repeats >= CRITICAL_REPEATS and timedelta() <= now - alert.opened < THEN_AFTER
    if not snooze_over and (flapping if critical else repeats):
        return "digest", None
    if not critical and is_quiet(wording.settings, now):
        return "held" if alert.told == "waiting" else alert.told, None
    return alert.severity, wording.raised(alert)


def _after_end(
    connection: sa.Connection, alert: Alert, cleared: datetime, wording: Wording, now: datetime
) -> tuple[Told, Message | None]:
    if alert.withdrawn or alert.told == "waiting":
        return "unsaid", None
    if alert.told in ("held", "digest"):
        return "digest", None
    # Readings that arrive late can end an alert and start its successor at once, which is no news.
    for successor in _others(connection, alert):
        if successor.told == "waiting" and not successor.cleared:
            change_alert(connection, successor.id, told=alert.told)
            return "done", None
    return "done", None if alert.snoozed(now) else wording.cleared(alert, cleared)


def _others(connection: sa.Connection, alert: Alert) -> list[Alert]:
    own = same_trouble(alert.device, alert.kind, alert.subject)
    return read_alerts(connection, own, alerts.c.id != alert.id, limit=100)


def _digest(connection: sa.Connection, wording: Wording, recipients: Recipients, now: datetime) -> None:
    local = now.astimezone(wording.settings.zone)
    if local.time() < wording.settings.notifications.digest_at:
        return
    if not first_time(connection, f"digest {local.date()}"):
        return
    lingering = (
        alerts.c.told.in_(("warning", "critical"))
        & alerts.c.cleared.is_(None)
        & (alerts.c.opened <= to_seconds(now - REMIND_AFTER))
    )
    due = read_alerts(connection, (alerts.c.told == "digest") | lingering, alerts.c.acknowledged.is_(None))
    if worth_saying := [alert for alert in due if not alert.snoozed(now)]:
        post(connection, recipients.growers, wording.digest(worth_saying), now)
    over = (alerts.c.told == "digest") & alerts.c.cleared.is_not(None)
    connection.execute(alerts.update().where(over).values(told="done"))
