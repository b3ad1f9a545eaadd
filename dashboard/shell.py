"""What surrounds every page: who is there, the menu, the demo notice and the handling of errors."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn
from uuid import uuid4

import streamlit as st

from dashboard.context import installation, keep_view
from dashboard.gate.callers import stamp_of
from dashboard.gate.door import FIRST_ADMIN
from dashboard.permissions import CALLER, PERSON, admitted, caller
from dashboard.text import plain
from greenhouse.access.roles import VISITOR, Person
from greenhouse.access.sign_ins import sign_out
from greenhouse.errors import LeafwatchError
from greenhouse.polling.self_check import own_troubles
from greenhouse.service.installation import View

ASSETS = Path(__file__).with_name("assets")
PAGE_FOLDER = Path(__file__).parents[1] / "pages"
REFRESH_SECONDS = 60
# While photos are still being diagnosed.
QUICK_REFRESH_SECONDS = 5


class _PageEnded(BaseException):
    pass


@dataclass(frozen=True)
class PageEntry:
    """`name` is the file in pages/, and with hyphens the address."""

    name: str
    title: str
    icon: str
    refreshes: bool = True
    in_tab_bar: bool = True
    in_menu: bool = True

    @property
    def file(self) -> Path:
        return PAGE_FOLDER / f"{self.name}.py"


PAGES = (
    PageEntry("overview", "Overview", ":material/home:"),
    PageEntry("climate", "Climate", ":material/thermostat:"),
    PageEntry("leaf_health", "Leaf health", ":material/eco:"),
    PageEntry("diagnose", "Diagnose", ":material/add_a_photo:", refreshes=False),
    PageEntry("review", "Review", ":material/fact_check:", refreshes=False),
    PageEntry("files", "Files", ":material/folder_open:", refreshes=False, in_tab_bar=False),
    PageEntry("model", "Model", ":material/verified:", refreshes=False, in_tab_bar=False),
    PageEntry("settings", "Settings", ":material/settings:", refreshes=False, in_tab_bar=False),
    PageEntry("connect", "Connect", ":material/link:", refreshes=False, in_tab_bar=False, in_menu=False),
)


def main() -> None:
    """Every run of every page goes through here."""
    # Before the menu, or the browser would fetch the page's icon from Google as the favicon.
    st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide")
    pages = {entry: _page(entry) for entry in PAGES}
    chosen = st.navigation(list(pages.values()), position="top")
    current = next(entry for entry in PAGES if entry.title == chosen.title)
    st.set_page_config(
        page_title=f"{current.title} · Leafwatch",
        run_every=REFRESH_SECONDS if current.refreshes else None,
    )
    st.logo(ASSETS / "logo.svg", size="large")
    # st.html's styles apply late, and every chart would be drawn again at its new width.
    st.container(key="style").markdown(f"<style>{_asset('style.css')}</style>", unsafe_allow_html=True)
    with st.container(key="tab_bar", horizontal=True, wrap=False, gap=None):
        for entry, page in pages.items():
            if entry.in_tab_bar:
                st.page_link(page, width="stretch")
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.title(current.title, anchor=False, width="content")
    try:
        person = admitted()
        script = f"{_asset('refusals.js')} {_asset('watch.js')} watch('{stamp_of(person)}')"
        st.container(key="watch").html(f"<script>{script}</script>", unsafe_allow_javascript=True)
        with st.spinner("Opening the greenhouse…"):
            view = _open_for(person)
        showing_demo = view.is_demo and current.name != "connect"
        if showing_demo:
            heading.badge("Demo greenhouse", icon=":material/science:", color="violet")
            if person.may("configure"):
                heading.page_link(_named("connect"), label="Connect your own")
        # One container whatever it holds, so that the page below keeps its place.
        with st.container(key="own_troubles"):
            for trouble in own_troubles(view.own_store, view.now):
                st.warning(plain(trouble), icon=":material/build:")
        with suppress(_PageEnded):
            chosen.run()
        _footer(person, showing_demo)
    except LeafwatchError as error:
        st.error(plain(str(error)), icon=":material/error:")


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _open_for(person: Person) -> View:
    state = st.session_state
    view = (
        installation().visitors_view(caller().visitor or "") if person is VISITOR else installation().view()
    )
    # A tab outlives a sign-in, and what one person left in it must not pass to the next.
    if state.setdefault("opened_for", (person, view.own_store)) != (person, view.own_store):
        for key in state.keys() - {CALLER}:
            del state[key]
        state["opened_for"] = person, view.own_store
    state[PERSON] = person
    keep_view(view)
    return view


def _footer(person: Person, showing_demo: bool) -> None:
    if person is VISITOR:
        st.caption(
            "This demo is a simulated rig. What you upload, decide or write is seen by no other visitor, and "
            "is deleted within an hour of your leaving. "
            f'Is this server yours? <a href="{FIRST_ADMIN}" target="_self">Create the first admin</a>.',
            unsafe_allow_html=True,
        )
    elif showing_demo:
        st.caption(
            "This demo is a simulated rig. To see your own, run `leafwatch connect URL` or "
            "`leafwatch import FILE`. Photos that you upload are real, and are kept."
        )
    if person.has_account:
        with st.container(horizontal=True, vertical_alignment="center", key="signed_in"):
            st.caption(f"Signed in as {plain(person.name)}, {person.role}.", width="content")
            if st.button("Sign out", icon=":material/logout:", type="tertiary"):
                sign_out(installation().store, caller().token or "")
                st.html("<script>location.reload()</script>", unsafe_allow_javascript=True)


def link_to(name: str, label: str, query: dict[str, str] | None = None) -> None:
    st.page_link(_named(name), label=label, query_params=query)


def go_to(name: str) -> None:
    st.switch_page(_named(name))


def end_page() -> NoReturn:
    """In place of st.stop, which would leave out the footer and its way to sign out."""
    raise _PageEnded


def scroll_to(selector: str) -> None:
    """For what a tap has opened out of sight. The script differs each time, or it would not run again."""
    scroll = f"document.querySelector('{selector}')?.scrollIntoView({{behavior: 'smooth'}})"
    st.html(f"<script>/* {uuid4()} */ {scroll}</script>", unsafe_allow_javascript=True)


def refresh_soon() -> None:
    st.set_page_config(run_every=QUICK_REFRESH_SECONDS)


def show_failure(_error: Exception) -> bool:
    """For a bug. Streamlit has logged the traceback, and True keeps it off the page."""
    st.error("This page could not be drawn; reload it, and if that fails look in the server's log.")
    return True


def _named(name: str) -> st.Page:
    return _page(next(entry for entry in PAGES if entry.name == name))


def _page(entry: PageEntry) -> st.Page:
    address = entry.name.replace("_", "-")
    return st.Page(
        entry.file,
        title=entry.title,
        icon=entry.icon,
        url_path=address,
        default=entry is PAGES[0],
        visibility="visible" if entry.in_menu else "hidden",
    )
