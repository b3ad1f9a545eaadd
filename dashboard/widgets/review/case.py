"""One case on screen: the photo, why it is here, and the ways to answer."""

from functools import partial

import streamlit as st

from dashboard.permissions import allowed
from dashboard.text import plain
from dashboard.widgets.camera import rig_says
from dashboard.widgets.photos import show_photo
from dashboard.widgets.review.background import background
from dashboard.widgets.review.desk import Desk, Ticket
from dashboard.widgets.review.finding_form import finding_fields
from dashboard.widgets.review.keys import OUTLINES, SKIP, answer_keys
from dashboard.widgets.review.standing import download_case, who_and_when
from dashboard.wording import moment
from greenhouse.photos.decisions import Finding
from greenhouse.review.labels import known_labels
from greenhouse.review.queue import Case
from greenhouse.service.installation import View

CAUSE_BADGES = {
    "unsure": ":orange-badge[Not sure]",
    "sighting": ":orange-badge[First sighting]",
    "sample": ":blue-badge[Spot check]",
    "asked": ":blue-badge[Second opinion]",
    "split": ":gray-badge[Split off]",
}
# Streamlit cannot move the focus, and without this the form is many Tabs away.
# It waits for all three fields, which load apart, so that the first Tab skips none.
FOCUS_FORM = """<script>(function focus(tries) {
  const fields = document.querySelectorAll('.st-key-finding :is(input, textarea)');
  if (fields.length > 2) fields[0].focus(); else if (tries) setTimeout(focus, 30, tries - 1);
})(100)</script>"""


def show_case(view: View, desk: Desk, ticket: Ticket) -> None:
    case = ticket.load()
    photo, answers = st.columns([4, 3], gap="medium")
    with photo.container(gap="xsmall"):
        _photo(view, ticket, case)
    with answers:
        _summary(view, ticket, case)
        if not allowed("decide"):
            st.button("Next case", shortcut=SKIP, on_click=desk.skip, args=[ticket])
        elif desk.writing:
            _form(desk, ticket, case)
        else:
            answer_keys(desk, ticket, case)
    background(view, desk, ticket, case)


def case_badges(view: View, ticket: Ticket, case: Case) -> str:
    badges = [
        ":red-badge[:material/priority_high: Urgent]" if case.urgent else "",
        CAUSE_BADGES.get(case.cause or ""),
        ":violet-badge[Demo]" if ticket.store is not view.own_store else "",
        ":violet-badge[Drawn]" if case.lead.drawn else "",
    ]
    return " ".join(filter(None, badges))


def case_title(view: View, case: Case) -> str:
    """As Markdown."""
    lead = case.lead
    source = lead.file if lead.kind == "upload" else view.settings.device(lead.device).name or "Camera"
    return f"**{plain(lead.plant or source)}** · {moment(lead.time, view.zone)}"


def _photo(view: View, ticket: Ticket, case: Case) -> None:
    outlines = st.session_state.get("outlines", False)
    with st.container(key="case_photo"):
        show_photo(ticket.store, case.lead, "Outlined" if outlines else "Plain")
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        st.button(
            "Hide outlines" if outlines else "Show outlines",
            key="toggle_outlines",
            shortcut=OUTLINES,
            on_click=lambda: st.session_state.update(outlines=not outlines),
            disabled=not case.lead.measurable,
            type="tertiary",
            icon=":material/gesture:",
        )
        download_case(view, ticket.store, case.id, type="tertiary")


def _summary(view: View, ticket: Ticket, case: Case) -> None:
    with st.container(gap="xsmall", key="case_summary"):
        crop = plain(case.diagnosis.crop.capitalize())
        # Links and commands know only the real store's numbers.
        number = f"Case {case.id} · " if ticket.store is view.own_store else ""
        st.markdown(f"{number}{case_title(view, case)} · {crop} {case_badges(view, ticket, case)}")
        hints = [*map(plain, case.reasons), "" if case.blind else rig_says(case.lead)]
        st.caption("  \n".join(filter(None, hints)))
        if case.lead.note:
            st.markdown(f":material/chat: The grower's note: {plain(case.lead.note)}")
        if case.decision:
            st.info(
                f"Decided: **{plain(case.decision.finding.name)}** ({who_and_when(view, case.decision)}). "
                "A new answer replaces it, and both stay on record."
            )


def _form(desk: Desk, ticket: Ticket, case: Case) -> None:
    guess = Finding(label=None if case.blind else case.diagnosis.label, advice=desk.undone_advice.get(ticket))
    key = f"{id(ticket.store)}-{case.id}"
    with st.container(key="finding"), st.form(f"finding-{key}", border=False):
        finding_fields(
            key,
            known_labels(ticket.store, case.diagnosis.crop),
            case.decision.finding if case.decision else guess,
            partial(desk.decide, [(ticket.store, case)]),
        )
    st.button("Back to the quick answers", shortcut="Esc", on_click=desk.write, args=[False], type="tertiary")
    st.html(FOCUS_FORM, unsafe_allow_javascript=True)
