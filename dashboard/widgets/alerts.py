"""Open alerts with what can be done about them, and those that are over."""

from collections.abc import Sequence
from datetime import timedelta

import streamlit as st

from dashboard.context import installation
from dashboard.permissions import current_person, guarded, may
from dashboard.shell import link_to
from dashboard.text import plain
from dashboard.wording import moment
from greenhouse.access.roles import VISITOR
from greenhouse.alerting.links import chart_of, rig_name
from greenhouse.alerting.records import Alert, acknowledge, alerts_between, snooze
from greenhouse.errors import LeafwatchError
from greenhouse.notifying.outbox import undelivered
from greenhouse.notifying.recipients import load_recipients
from greenhouse.readings.cameras import Camera
from greenhouse.readings.devices import Device
from greenhouse.service.installation import View
from greenhouse.times import from_seconds, in_words, utc_now

SNOOZES = {"2 hours": timedelta(hours=2), "1 day": timedelta(days=1), "1 week": timedelta(days=7)}
BADGES = {"critical": ":red-badge[Critical]", "warning": ":orange-badge[Warning]"}
HISTORY_STEP = 20


def alert_cards(view: View, alerts: Sequence[Alert], devices: Sequence[Device | Camera]) -> None:
    if not alerts:
        return
    grid = st.grid(min(3, max(2, len(alerts))), min_column_width=340, gap=10)
    for alert in sorted(alerts, key=lambda alert: _set_aside(view, alert) is not None):
        with grid.container(border=True, gap="xsmall", key=f"alert-{alert.id}", height="stretch"):
            aside = _set_aside(view, alert)
            st.markdown(f"{BADGES[alert.severity]} **{_heading(alert, devices)}**")
            since = f":gray[Since {moment(alert.since, view.zone)}.{f' {aside}' if aside else ''}]"
            advice = "" if aside else f"  \n:material/arrow_forward: {plain(alert.advice)}"
            st.markdown(f"{plain(alert.message)} {since}{advice}")
            _actions(view, alert, devices)


def delivery_notice(view: View) -> None:
    """A grower who trusts their phone must learn here that it is not being told."""
    if current_person() is VISITOR:
        return
    try:
        load_recipients(installation().home)
    except LeafwatchError as error:
        # It can quote a secret address.
        problem = plain(str(error)) if may("configure") else "Ask an admin to look at Settings."
    else:
        if not undelivered(view.store):
            return
        problem = "Leafwatch keeps trying; send a test under Notifications in Settings."
    st.warning(f"**Notifications are not getting through.** {problem}", icon=":material/notifications_off:")


def alert_history(view: View, devices: Sequence[Device | Camera]) -> None:
    history = st.expander("Earlier alerts", icon=":material/history:", key="earlier", on_change="rerun")
    if not history.open:
        return
    shown = st.session_state.setdefault("alerts_shown", HISTORY_STEP)
    found = alerts_between(view.store, from_seconds(0), view.now, limit=shown + 1)
    with history:
        over = [(alert, alert.cleared) for alert in found[:shown] if alert.cleared]
        for alert, cleared in over:
            ending = "withdrawn after" if alert.withdrawn else "lasted"
            st.markdown(
                f"{BADGES[alert.severity]} **{_heading(alert, devices)}**  \n{plain(alert.message)} "
                f":gray[{moment(alert.since, view.zone)}, {ending} {in_words(cleared - alert.since)}.]"
            )
        if not over:
            st.caption("None yet. An alert moves here once its trouble is over.")
        if len(found) > shown:
            st.button("Show more", on_click=st.session_state.update, args=[{"alerts_shown": 2 * shown}])


def _heading(alert: Alert, devices: Sequence[Device | Camera]) -> str:
    name = rig_name(alert, devices)
    return plain(f"{name}: {alert.title}" if name else alert.heading)


def _set_aside(view: View, alert: Alert) -> str | None:
    if alert.snoozed_until and alert.snoozed(view.now):
        return f"Snoozed until {moment(alert.snoozed_until, view.zone)}."
    return f"Acknowledged {moment(alert.acknowledged, view.zone)}." if alert.acknowledged else None


def _actions(view: View, alert: Alert, devices: Sequence[Device | Camera]) -> None:
    def snooze_chosen() -> None:
        snooze(view.store, alert.id, utc_now() + SNOOZES[st.session_state[f"snooze-{alert.id}"]])

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if not alert.acknowledged:
            st.button(
                "Acknowledge",
                key=f"acknowledge-{alert.id}",
                on_click=guarded("tend", lambda: acknowledge(view.store, alert.id, utc_now())),
                size="small",
            )
        st.menu_button(
            "Snooze",
            list(SNOOZES),
            key=f"snooze-{alert.id}",
            on_click=guarded("tend", snooze_chosen),
            size="small",
        )
        place = chart_of(alert, devices)
        if place.page != "settings":
            link_to(place.page, "Chart", place.query)
        elif may("configure"):
            link_to(place.page, "Storage", place.query)
