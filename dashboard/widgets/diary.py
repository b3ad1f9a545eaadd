"""The care diary: two taps to write in it, and its entries."""

from dataclasses import replace

import streamlit as st

from dashboard.charts.frame import Period
from dashboard.permissions import guarded
from dashboard.text import plain
from dashboard.wording import moment
from greenhouse.readings.diary import CARE_NAMES, MAX_NOTE, Care, add_entry, entries, remove_entry
from greenhouse.service.installation import View
from greenhouse.times import utc_now

ICONS: dict[Care, str] = {
    "watered": ":material/water_drop:",
    "fed": ":material/compost:",
    "sprayed": ":material/sanitizer:",
    "pruned": ":material/content_cut:",
    "moved_camera": ":material/photo_camera:",
}
MOST_ENTRIES = 100


def with_diary(view: View, period: Period) -> Period:
    """Every chart of this period then shows the entries."""
    return replace(period, diary=tuple(entries(view.store, period.start, period.end, MOST_ENTRIES)))


def diary_button(view: View) -> None:
    with st.popover("Log care", icon=":material/edit_note:", key="log_care", on_change="rerun"):
        with st.container(horizontal=True, gap="xsmall"):
            for care, name in CARE_NAMES.items():
                st.button(
                    name,
                    icon=ICONS[care],
                    key=f"log-{care}",
                    on_click=guarded("tend", _log),
                    args=[view, care],
                )
        st.caption("One tap saves it. For a note or an earlier time, fill these in first.")
        st.text_input("Note", max_chars=MAX_NOTE, key="care_note")
        st.datetime_input("When", None, key="care_time", format="YYYY-MM-DD")


def diary_entries(view: View, period: Period) -> None:
    diary_button(view)
    if not period.diary:
        st.caption("Nothing in this range. Tap **Log care** when you water, feed, spray or prune.")
    for entry in period.diary:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, border=True):
            note = f"  \n{plain(entry.note)}" if entry.note else ""
            when = moment(entry.time, view.zone)
            st.markdown(f"{ICONS[entry.care]} **{entry.name}** :gray[{when}]{note}", width="stretch")
            st.popover("Remove", type="tertiary", size="small", key=f"ask-remove-{entry.id}").button(
                "Remove for good",
                key=f"remove-entry-{entry.id}",
                on_click=guarded("tend", remove_entry),
                args=[view.store, entry.id],
            )
    if len(period.diary) == MOST_ENTRIES:
        st.caption(f"These are the latest {MOST_ENTRIES}. Choose **Earlier** for those before them.")


def _log(view: View, care: Care) -> None:
    state = st.session_state
    time = state["care_time"].replace(tzinfo=view.zone) if state.get("care_time") else None
    add_entry(view.store, care, utc_now(), time=time, note=state.get("care_note", ""))
    state.update(care_note="", care_time=None, log_care=False)
    st.toast(f"{CARE_NAMES[care]}: saved in the diary.", icon=":material/check:")
