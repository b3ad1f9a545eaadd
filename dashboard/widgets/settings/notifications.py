"""Who is told, and when."""

from datetime import time
from pathlib import Path

import streamlit as st

from dashboard.context import installation
from dashboard.permissions import require
from dashboard.text import plain
from dashboard.widgets.settings.saving import save, saves, saving
from greenhouse.config.settings import Hours, Settings
from greenhouse.notifying.outbox import undelivered
from greenhouse.notifying.recipients import (
    Audience,
    Recipients,
    add_recipient,
    load_recipients,
    recipient_id,
    remove_recipient,
    set_heartbeat,
)
from greenhouse.notifying.sending import TEST_MESSAGE, describe, send, send_heartbeat
from greenhouse.service.installation import View
from greenhouse.wording import count

AUDIENCES: dict[Audience, str] = {
    "growers": "Get alerts, the daily digest and agronomists' answers.",
    "agronomists": "Are told when an urgent case is waiting.",
}
EXAMPLES = """
- **ntfy** `ntfys://ntfy.sh/YOUR-TOPIC`
- **Telegram** `tgram://BOT-TOKEN/CHAT-ID`
- **E-mail** `mailtos://USER:PASSWORD@gmail.com`
- **Webhook** `jsons://HOST/PATH`

Any other Apprise address works too.
"""
USUAL_QUIET = Hours(start=time(22), end=time(6))


def notifications_section(view: View, settings: Settings) -> None:
    home = installation().home
    recipients = load_recipients(home)
    if view.is_demo:
        st.info("The demo sends no alerts. They start once a rig is connected.", icon=":material/science:")
    stuck = undelivered(view.own_store)
    for audience, caption in AUDIENCES.items():
        with st.card(audience.capitalize(), caption=caption):
            for number, address in enumerate(recipients.of(audience), 1):
                _recipient(home, audience, address, number, stuck.get(recipient_id(address), 0))
            _new_recipient(home, audience)
    with st.expander("How to write an address", icon=":material/help:"):
        st.markdown(EXAMPLES)
    _timing_form(settings)
    _heartbeat_card(home, recipients)


def _recipient(home: Path, audience: Audience, address: str, number: int, waiting: int) -> None:
    key = f"{audience}-{number}"
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**{number}\\. {plain(describe(address) or 'Not a usable address')}**", width="stretch")
        tested = st.button("Send a test", key=f"test-{key}", size="small")
        removed = st.button("Remove", key=f"remove-{key}", size="small", type="tertiary")
    if removed:
        with saving():
            remove_recipient(home, audience, address)
    if tested:
        require("configure")
        with st.spinner("Sending…"):
            _outcome(send(address, TEST_MESSAGE), "The test was sent. Check that it arrived.")
    elif waiting:
        st.warning(
            f"{count(waiting, 'message')} could not be delivered yet. Send a test, and check the address."
        )


def _new_recipient(home: Path, audience: Audience) -> None:
    with st.form(f"add-{audience}", border=False):
        address, added = _secret_field("Add an address", "Add", f"address-{audience}")
        if added:
            with saving():
                add_recipient(home, audience, address)


def _secret_field(label: str, action: str, key: str) -> tuple[str, bool]:
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        text = st.text_input(label, type="password", autocomplete="off", key=f"{key}-{saves()}")
        return text.strip(), st.form_submit_button(action, key=f"submit-{key}")


def _timing_form(settings: Settings) -> None:
    current = settings.notifications
    hours = current.quiet_hours or USUAL_QUIET
    with st.form("timing"):
        quiet = st.toggle("Quiet hours: only critical alerts get through", current.quiet_hours is not None)
        with st.container(horizontal=True):
            start = st.time_input("Quiet from", hours.start, width=140)
            end = st.time_input("Quiet until", hours.end, width=140)
            digest = st.time_input("Daily digest at", current.digest_at, width=140)
        url = st.text_input(
            "This dashboard's address, for links in messages",
            current.public_url or "",
            placeholder="https://",
        )
        if st.form_submit_button("Save", type="primary"):
            quiet_hours = {"start": start, "end": end} if quiet else None
            save(
                notifications={
                    "public_url": url.strip() or None,
                    "quiet_hours": quiet_hours,
                    "digest_at": digest,
                }
            )


def _heartbeat_card(home: Path, recipients: Recipients) -> None:
    caption = "Called every 5 minutes, so that a monitoring service can tell you if Leafwatch itself stops."
    with st.card("Heartbeat", caption=caption):
        if recipients.heartbeat is None:
            with st.form("heartbeat", border=False):
                address, added = _secret_field("Address to call", "Add", "heartbeat")
                if added:
                    with saving():
                        set_heartbeat(home, address)
            return
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown("**An address is set**", width="stretch")
            tested = st.button("Call it now", size="small")
            removed = st.button("Remove", key="remove-heartbeat", size="small", type="tertiary")
        if removed:
            with saving():
                set_heartbeat(home, None)
        if tested:
            require("configure")
            _outcome(send_heartbeat(recipients.heartbeat), "It answered.")


def _outcome(worked: bool, success: str) -> None:
    if worked:
        st.success(success, icon=":material/check:")
    else:
        st.error(
            "It did not get through; check the address, and that this machine is online.",
            icon=":material/error:",
        )
