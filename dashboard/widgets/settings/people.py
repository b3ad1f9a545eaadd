"""Who may sign in, and one's own account."""

import streamlit as st

from dashboard.context import installation
from dashboard.permissions import admitted, caller, current_person
from dashboard.text import plain
from dashboard.widgets.settings.saving import confirming, refuse, saves, saving
from greenhouse.access import accounts, passwords
from greenhouse.access.roles import ROLES, NotAllowedError, Person, Role
from greenhouse.access.sign_ins import change_own_password
from greenhouse.access.throttle import Throttle

DUTIES = (
    "Growers view, upload and keep the diary. Agronomists also decide and teach the model. "
    "Admins also change settings."
)
# A made-up password and whose it is, to show once.
HANDED_OUT = "handed_out"
CHANGES_A_MINUTE = 5

_changes = Throttle()


def people_section() -> None:
    people = accounts.list_people(installation().store)
    if not people:
        st.info(
            "There are no accounts, so this opens on this machine alone. To share it, add yourself first. "
            "From then on everyone signs in.",
            icon=":material/lock:",
        )
    if handed_out := st.session_state.pop(HANDED_OUT, None):
        name, password = handed_out
        st.success(f"Pass this password on to {plain(name)}. It is shown only once.", icon=":material/key:")
        st.code(password, language=None)
    if people:
        with st.card("People"):
            st.caption(DUTIES)
            for person in people:
                _person(person)
    _new_person(first=not people)


def account_section() -> None:
    me = current_person()
    st.markdown(f"You are signed in as **{plain(me.name)}**, {me.role}.")
    with st.form(f"own-password-{saves()}"):
        current = st.text_input("Current password", type="password", autocomplete="current-password")
        new, again = _new_password("New password"), _new_password("New password again")
        st.caption("Changing it signs you out everywhere else.")
        if not st.form_submit_button("Change my password", type="primary"):
            return
        if new != again:
            refuse("the two new passwords differ")
            return
        with confirming():
            me = admitted()
            if not _changes.take({me.name: CHANGES_A_MINUTE}):
                raise NotAllowedError("There have been too many attempts; wait a minute, and try again.")
            change_own_password(installation().store, me.name, caller().token or "", current, new)


def _person(person: Person) -> None:
    store, name = installation().store, person.name
    mine = name == current_person().name
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown(f"**{plain(name)}** · {person.role}{' (you)' * mine}", width="stretch")
        with st.popover("Change", size="small", key=f"change-{saves()}-{name}"):
            role = _role(person.role, f"role-{saves()}-{name}")
            moved = st.button("Save the role", key=f"save-role-{name}", disabled=role == person.role)
            reset = not mine and st.button("Make a new password", key=f"reset-{name}")
            removed = st.button("Remove this person", key=f"remove-person-{name}")
            st.caption("Each holds at once, in open tabs too. Their decisions stay on record.")
    if moved:
        with saving():
            accounts.set_role(store, name, role)
    if reset:
        with saving():
            accounts.set_password(store, name, password := passwords.generate())
            st.session_state[HANDED_OUT] = name, password
    if removed:
        with saving():
            accounts.remove_person(store, name)


def _new_person(first: bool) -> None:
    with st.form(f"new-person-{saves()}"):
        name = st.text_input("Name", max_chars=accounts.MAX_NAME, autocomplete="off", key=f"who-{saves()}")
        role: Role = "admin" if first else _role("grower", f"new-role-{saves()}")
        # An empty one is refused for the first, who would be signed out before they could read a made-up one.
        typed = _new_password("Password" if first else "Password, or leave it empty to have one made")
        if st.form_submit_button("Add me as the admin" if first else "Add this person", type="primary"):
            password = typed if typed or first else passwords.generate()
            with saving():
                added = accounts.add_person(installation().store, name, role, password)
                if not typed:
                    st.session_state[HANDED_OUT] = added.name, password


def _role(current: str, key: str) -> Role:
    default = next(role for role in ROLES if role == current)
    return st.segmented_control(
        "Role", ROLES, default=default, required=True, format_func=str.capitalize, key=key
    )


def _new_password(label: str) -> str:
    return st.text_input(label, type="password", autocomplete="new-password")
