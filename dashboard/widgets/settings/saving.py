"""How every section saves, and says so."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from dashboard.context import installation
from dashboard.permissions import require
from dashboard.text import plain
from greenhouse.config.settings import update_settings
from greenhouse.errors import LeafwatchError
from greenhouse.folder.toml_files import WrongSettingError

SAVED = "Saved."


@contextmanager
def saving(done: str = SAVED) -> Iterator[None]:
    """Round every change that is an admin's to make."""
    require("configure")
    with confirming(done):
        yield


@contextmanager
def confirming(done: str) -> Iterator[None]:
    """On a mistake the form stays as it was typed, with the reason under it."""
    try:
        yield
    except WrongSettingError as error:
        refuse(error.reason)
    except LeafwatchError as error:
        st.error(plain(str(error)), icon=":material/error:")
    else:
        st.session_state["saves"] = saves() + 1
        st.session_state["just_saved"] = done
        st.rerun()


def save(**changes: Any) -> None:
    with saving():
        update_settings(installation().home, **changes)


def refuse(reason: str) -> None:
    st.error(f"This cannot be saved: {plain(reason[:1].lower() + reason[1:])}.", icon=":material/error:")


def saves() -> int:
    """Part of a field's key, where saving should put the field back to what is stored."""
    return int(st.session_state.get("saves", 0))


def confirm_saved() -> None:
    if done := st.session_state.pop("just_saved", None):
        st.toast(plain(done), icon=":material/check:")
