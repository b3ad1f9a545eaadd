"""What surrounds the cases: the count, the last action and its undo, and the notices."""

from collections.abc import Sequence

import streamlit as st

from dashboard.permissions import current_person, may
from dashboard.shell import REFRESH_SECONDS, link_to
from dashboard.text import plain
from dashboard.widgets.review.desk import DECIDED, MODE, NAME, ONE_BY_ONE, SEVERAL, Desk, Ticket, stores_of
from dashboard.widgets.review.keys import UNDO
from dashboard.wording import moment
from greenhouse.access.roles import MAX_NAME, OWNER
from greenhouse.errors import LeafwatchError
from greenhouse.review.camera_setup import setup_notices
from greenhouse.review.queue import urgent_count
from greenhouse.service.installation import View
from greenhouse.wording import count


def follow_link(view: View, desk: Desk) -> None:
    """Opens the case that /review?case=12 names."""
    if number := st.query_params.pop("case", None):
        try:
            ticket = Ticket(view.own_store, int(number[:9]))
            ticket.load()
        except (ValueError, LeafwatchError):
            desk.warnings = ["That link names no case here, so this is the queue from its start."]
        else:
            desk.open(ticket)


def toolbar(view: View, desk: Desk, queue: Sequence[Ticket]) -> str:
    """Returns the chosen way of working."""
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        mode = st.segmented_control(
            "Show",
            (ONE_BY_ONE, SEVERAL, DECIDED) if may("decide") else (ONE_BY_ONE, DECIDED),
            default=ONE_BY_ONE,
            required=True,
            key=MODE,
            bind="query-params",
            label_visibility="collapsed",
        )
        if current_person() is OWNER:
            _name_field()
    urgent = sum(map(urgent_count, stores_of(view)))
    # One container whatever it holds, so that the case below keeps its place and is not drawn afresh.
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="progress"):
            waiting = f"**{count(len(queue), 'case')} waiting**" + (f", {urgent} urgent" if urgent else "")
            st.markdown(f"{waiting}. {desk.news}", width="stretch")
            if may("decide"):
                st.button(
                    "Undo",
                    shortcut=UNDO,
                    on_click=desk.undo_last,
                    disabled=not desk.undoable,
                    type="tertiary",
                    icon=":material/undo:",
                )
        for warning in desk.warnings:
            st.warning(warning, icon=":material/warning:")
        _setup_notices(view)
        if st.session_state.pop("named", False):
            # The keys do nothing while the focus is in a field.
            script = f"<script>/* {view.now} */ document.activeElement.blur()</script>"
            st.html(script, unsafe_allow_javascript=True)
    return mode


def nothing_waits() -> None:
    # Only now, since a refresh must never swap the case under a key.
    st.set_page_config(run_every=REFRESH_SECONDS)
    st.success(
        "**Nothing is waiting.** Photos that the model is unsure of, first sightings of urgent diseases "
        "and a few spot checks come here by themselves.",
        icon=":material/task_alt:",
    )
    link_to("diagnose", "Diagnose a photo of your own")


def _setup_notices(view: View) -> None:
    for notice in setup_notices(view.store):
        camera = plain(view.settings.device(notice.device).name or "The camera")
        st.info(
            f"**{camera} needs setting up.** {notice.message} "
            f"Nothing usable since at least {moment(notice.since, view.zone)}.",
            icon=":material/no_photography:",
        )


def _name_field() -> None:
    st.text_input(
        "Your name, for the record",
        placeholder="Your name, for the record",
        max_chars=MAX_NAME,
        key=NAME,
        bind="query-params",
        persist_state="session",
        label_visibility="collapsed",
        icon=":material/person:",
        on_change=lambda: st.session_state.update(named=True),
        width=260,
    )
