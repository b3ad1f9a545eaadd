"""How a page reaches the greenhouse."""

import threading
from pathlib import Path

import streamlit as st

from greenhouse.folder.home import home_folder
from greenhouse.service.installation import Installation, View

_open: dict[Path, Installation] = {}
_opening = threading.Lock()


def installation() -> Installation:
    """The one that every visitor and the recorder share."""
    home = home_folder()
    with _opening:
        if home not in _open:
            # Before the store is opened, since loading them can set LEAFWATCH_DATABASE_URL.
            secrets = st.secrets.get("firebase") if st.secrets.load_if_toml_exists() else None
            _open[home] = Installation(home, secrets)
        return _open[home]


def close_installations() -> None:
    with _opening:
        while _open:
            _open.popitem()[1].close()


def current_view() -> View:
    """What the shell found at the start of this run, so that the page agrees with its demo notice."""
    view: View = st.session_state["view"]
    return view


def keep_view(view: View) -> None:
    st.session_state["view"] = view
