"""One's own account."""

import streamlit as st

from dashboard.context import installation
from dashboard.permissions import admitted, caller
from dashboard.widgets.settings.saving import confirming, refuse, saves
from greenhouse.access.passwords import SHORTEST
from greenhouse.access.roles import NotAllowedError
from greenhouse.access.sign_ins import change_own_password
from greenhouse.access.throttle import Throttle

CHANGES_A_MINUTE = 5

_changes = Throttle()


def account_section() -> None:
    with st.form(f"own-password-{saves()}"):
        current = st.text_input("Current password", type="password", autocomplete="current-password")
        new, again = new_password("New password"), new_password("New password again", hint=False)
        st.caption("Changing it signs you out everywhere else.")
        if not st.form_submit_button("Change my password", type="primary"):
            return
        if new != again:
            refuse("the two new passwords differ")
            return
        with confirming("Your password is changed."):
            me = admitted()
            if not _changes.take({me.name: CHANGES_A_MINUTE}):
                raise NotAllowedError("There have been too many attempts; wait a minute, and try again.")
            change_own_password(installation().store, me.name, caller().token or "", current, new)


def new_password(label: str, *, hint: bool = True) -> str:
    placeholder = f"At least {SHORTEST} characters" if hint else None
    return st.text_input(label, type="password", autocomplete="new-password", placeholder=placeholder)
