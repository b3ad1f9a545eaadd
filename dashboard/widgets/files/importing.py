"""Takes files from the browser, and says what became of each."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dashboard.context import installation
from dashboard.permissions import require
from dashboard.text import plain
from dashboard.widgets.files.choices import ask_choices, remedy
from data_sources.source import SourceError
from data_sources.tables.choices import Choices, UnsettledError
from data_sources.tables.files import TABLE_SUFFIXES
from greenhouse.config.settings import load_settings
from greenhouse.files.intake import import_file
from greenhouse.files.photo_import import import_frames
from greenhouse.files.receipts import Receipt
from greenhouse.service.installation import View
from greenhouse.times import to_seconds
from greenhouse.wording import count
from inference import PHOTO_SUFFIXES

OUTCOMES = "import_outcomes"
Outcome = tuple[str, Receipt | SourceError]


def import_form(view: View) -> None:
    files = st.file_uploader(
        "Readings in CSV or Excel, a Firebase export, or a camera's photos",
        type=[*TABLE_SUFFIXES, ".json", *PHOTO_SUFFIXES],
        accept_multiple_files=True,
        key="import-files",
        on_change=forget_outcomes,
    )
    try:
        choices = ask_choices(view, any(isinstance(result, UnsettledError) for _, result in _outcomes()))
    except SourceError as error:
        st.error(plain(str(error)), icon=":material/error:")
        return
    if st.button("Import", type="primary", icon=":material/upload:", disabled=not files):
        with st.spinner("Importing…"):
            st.session_state[OUTCOMES] = _import(view, files, choices)
        # The first real reading ends the demo, whose notice is already drawn.
        st.rerun()


def show_outcomes() -> None:
    for name, result in _outcomes():
        lead = f"**{plain(name)}**:"
        if isinstance(result, UnsettledError):
            st.warning(f"{lead} {plain(str(result))}. {remedy(result)}", icon=":material/help:")
        elif isinstance(result, SourceError):
            st.error(f"{lead} {plain(str(result))}", icon=":material/error:")
        else:
            details = "".join(f"\n- {plain(sentence)}" for sentence in result.remarks.notes)
            tell, icon = (st.success, "check_circle") if result.number else (st.info, "info")
            tell(f"{lead} {plain(result.summary)}{details}", icon=f":material/{icon}:")
            if skips := result.remarks.skips:
                st.warning("  \n".join(map(plain, skips)), icon=":material/warning:")


def forget_outcomes() -> None:
    st.session_state.pop(OUTCOMES, None)


def _outcomes() -> list[Outcome]:
    outcomes: list[Outcome] = st.session_state.get(OUTCOMES, [])
    return outcomes


def _import(view: View, files: Sequence[UploadedFile], choices: Choices) -> list[Outcome]:
    require("configure")
    # The view's settings have the demo's crop while it shows.
    store, settings, now = view.own_store, load_settings(installation().home), to_seconds(view.now)
    photos = [(file.name, file.getvalue()) for file in files if file.name.lower().endswith(PHOTO_SUFFIXES)]
    outcomes = []
    with TemporaryDirectory() as folder:
        for file in files:
            if not file.name.lower().endswith(PHOTO_SUFFIXES):
                # A database's export is known by its name.
                path = Path(folder, re.sub(r"[^\w.-]", "_", file.name)[-60:])
                path.write_bytes(file.getvalue())
                work = partial(import_file, store, file.name, path, choices, settings, now)
                outcomes.append(_attempt(file.name, work))
    if photos:
        name, bar = count(len(photos), "photo"), st.progress(0)

        def advance(done: int, total: int) -> None:
            bar.progress(done / total, f"Diagnosing photo {done + 1} of {total}")

        work = partial(import_frames, store, name, photos, choices, settings, now, advance)
        outcomes.append(_attempt(name, work))
    return outcomes


def _attempt(name: str, work: Callable[[], Receipt]) -> Outcome:
    try:
        return name, work()
    except SourceError as error:
        # Its traceback would keep the whole table in memory.
        return name, error.with_traceback(None)
