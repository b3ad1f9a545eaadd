"""Who may sign in."""

from urllib.parse import urlsplit

import streamlit as st

from dashboard.context import installation
from dashboard.gate.callers import is_loopback
from dashboard.permissions import current_person
from dashboard.text import plain
from dashboard.widgets.settings.account import new_password
from dashboard.widgets.settings.saving import saves, saving
from greenhouse.access import accounts, passwords
from greenhouse.access.roles import MAX_NAME, ROLES, Person, Role
from greenhouse.config.settings import Settings

DUTIES = (
    "Growers view, upload and keep the diary. Agronomists also decide and teach the model. "
    "Admins also change settings."
)
# A made-up password and whose it is, to show once.
HANDED_OUT = "handed_out"


def people_section(settings: Settings) -> None:
    people = accounts.list_people(installation().store)
    if not people:
        st.info(
            "There are no accounts, so this opens on this machine alone. To share it, add yourself first. "
            "From then on everyone signs in.",
            icon=":material/lock:",
        )
    if handed_out := st.session_state.pop(HANDED_OUT, None):
        name, password = handed_out
        _hand_out(name, password, settings)
    if people:
        with st.card("People"):
            st.caption(DUTIES)
            for person in people:
                _person(person)
    _new_person(first=not people)


def _hand_out(name: str, password: str, settings: Settings) -> None:
    st.success(f"Pass this password on to {plain(name)}. It is shown only once.", icon=":material/key:")
    st.code(password, language=None)
    address = settings.notifications.public_url or (st.context.url or "").removesuffix("/settings")
    if address and not is_loopback(urlsplit(address).hostname):
        st.markdown(f"They sign in at {plain(address)}")
    else:
        st.markdown(
            "They also need an address, and this one opens only on this machine. `leafwatch --host 0.0.0.0` "
            "prints one for your own network. For someone further away, see `docs/sharing.md`."
        )


def _person(person: Person) -> None:
    store, name = installation().store, person.name
    mine = name == current_person().name
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown(f"**{plain(name)}** · {person.role}{' (you)' * mine}", width="stretch")
        with st.popover("Change", size="small", key=f"change-{saves()}-{name}"):
            st.markdown(f"**{plain(name)}**")
            role = _role(person.role, f"role-{saves()}-{name}")
            moved = st.button("Save the role", key=f"save-role-{name}", disabled=role == person.role)
            reset = not mine and st.button("Make a new password", key=f"reset-{name}")
            removed = st.button("Remove this person", key=f"remove-person-{name}")
            st.caption("Each holds at once, in open tabs too. Their decisions stay on record.")
    if moved:
        with saving(f"{name} is now {role}."):
            accounts.set_role(store, name, role)
    if reset:
        with saving(f"{name} has a new password."):
            accounts.set_password(store, name, password := passwords.generate())
            st.session_state[HANDED_OUT] = name, password
    if removed:
        with saving(f"Removed {name}."):
            accounts.remove_person(store, name)


def _new_person(first: bool) -> None:
    with st.form(f"new-person-{saves()}"):
        if not first:
            st.markdown("**Add a person**")
        name = st.text_input("Name", max_chars=MAX_NAME, autocomplete="off", key=f"who-{saves()}")
        role: Role = "admin" if first else _role("grower", f"new-role-{saves()}")
        # An empty one is refused for the first, who would be signed out before they could read a made-up one.
        typed = new_password("Password" if first else "Password, or leave it empty to have one made")
        if st.form_submit_button("Add me as the admin" if first else "Add this person", type="primary"):
            password = typed if typed or first else passwords.generate()
            with saving(f"Added {name} as {role}."):
                added = accounts.add_person(installation().store, name, role, password)
                if not typed:
                    st.session_state[HANDED_OUT] = added.name, password


def _role(current: str, key: str) -> Role:
    default = next(role for role in ROLES if role == current)
    return st.segmented_control(
        "Role", ROLES, default=default, required=True, format_func=str.capitalize, key=key
    )
