"""Who is behind this page, and whether they may do what they ask."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from dashboard.context import installation
from dashboard.gate.callers import TICKET_HEADER, holder_of
from dashboard.text import plain
from greenhouse.access.roles import VISITOR, Action, NotAllowedError, Person
from greenhouse.errors import LeafwatchError
from greenhouse.service.admission import Caller, admit

CALLER, PERSON = "caller", "person"


def caller() -> Caller:
    """As the gate saw them. It is remembered, since a run goes on when a phone drops its connection."""
    found = holder_of(st.context.headers.get(TICKET_HEADER)) or st.session_state.get(CALLER)
    if not isinstance(found, Caller):
        raise NotAllowedError(
            "This server runs without Leafwatch's sign-in, so it shows nothing; "
            "start it with `leafwatch` or `streamlit run streamlit_app.py`."
        )
    st.session_state[CALLER] = found
    return found


def admitted() -> Person:
    """Asks the store afresh."""
    person = admit(installation(), caller())
    if person is None:
        raise NotAllowedError("You are not signed in; reload the page to sign in.")
    return person


def require(action: Action) -> Person:
    """Call it at the moment of the action. What the page offered may be out of date."""
    person = admitted()
    if not person.may(action):
        raise NotAllowedError(person.why_not(action))
    if person is VISITOR and installation().sandbox(caller().visitor or "").is_full:
        raise NotAllowedError("The demo holds no more for one visitor; run Leafwatch on your own machine.")
    return person


def guarded(action: Action, work: Callable[..., object]) -> Callable[..., None]:
    """A widget's callback, which runs before the shell has checked anything."""

    def callback(*arguments: Any) -> None:
        try:
            require(action)
            work(*arguments)
        except LeafwatchError as error:
            st.toast(plain(str(error)), icon=":material/error:")

    return callback


def current_person() -> Person:
    """As found at the start of this run. For drawing only."""
    person: Person = st.session_state[PERSON]
    return person


def may(action: Action) -> bool:
    return current_person().may(action)


def allowed(action: Action) -> bool:
    """Like `may`, but says why not."""
    if not may(action):
        st.caption(f":material/lock: {current_person().why_not(action)}")
    return may(action)
