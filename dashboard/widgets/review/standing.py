"""What a grower sees of a review: the answer, or that the photo waits and whether anyone is looking."""

from datetime import timedelta
from typing import Literal

import streamlit as st

from dashboard.case_file import case_file
from dashboard.permissions import guarded
from dashboard.text import plain
from dashboard.widgets.diagnosis import name_of, verdict
from dashboard.wording import ago, moment
from greenhouse.photos.decisions import Decision
from greenhouse.photos.pictures import Picture
from greenhouse.review.queue import last_decision_time
from greenhouse.review.separating import ask_second_opinion
from greenhouse.service.installation import View
from greenhouse.store import Store
from inference import HEALTHY

RECENTLY = timedelta(days=7)

NEXT_STEPS = {
    "unusable": "Nothing could be told from this photo. Take another, close up and in daylight.",
    "another_photo": "Take another photo, close up and in daylight, and add it under Diagnose.",
    "lab": "A photo cannot settle this. Take a fresh leaf, in a sealed bag, to a plant clinic.",
}


def picture_verdict(view: View, store: Store, picture: Picture) -> None:
    """A person's answer if there is one, and otherwise the model's."""
    if picture.diagnosis is None:
        return
    if decision := picture.decision:
        finding = decision.finding
        alert = st.success if finding.label == HEALTHY else st.warning if finding.label else st.info
        alert(
            f"### {plain(finding.name)}\nDecided by {who_and_when(view, decision)}.\n\n{advice_of(decision)}",
            icon=":material/verified_user:",
        )
        if picture.diagnosis.label:
            st.caption(f"The model's own answer was: {name_of(picture.diagnosis.label)}.")
    else:
        verdict(picture.diagnosis, queued=picture.waiting, own_photo=picture.kind == "upload")
        if picture.waiting and picture.case_id:
            waits = "" if picture.diagnosis.outcome == "review" else "It is waiting under Review. "
            st.caption(waits + whether_anyone_looks(view, store))
            download_case(view, store, picture.case_id, key=f"download-{picture.kind}-{picture.id}")


def second_opinion(store: Store, picture: Picture) -> None:
    """A button, unless the photo already waits, or is an upload that has had its answer."""

    def ask() -> None:
        ask_second_opinion(store, picture.id)
        st.toast("It is waiting under Review.", icon=":material/check:")

    answered = picture.decision and picture.kind == "upload"
    if picture.photo and picture.diagnosis and not picture.waiting and not answered:
        st.button(
            "Ask for a second opinion", key=f"ask-{picture.id}", on_click=guarded("tend", ask), size="small"
        )


def whether_anyone_looks(view: View, store: Store) -> str:
    last = last_decision_time(store)
    if last and view.now - last <= RECENTLY:
        return f"The last case here was decided {ago(last, view.now)}."
    nobody = (
        f"The last case here was decided {ago(last, view.now)}"
        if last
        else "Nobody has decided a case here yet"
    )
    return f"{nobody}, so do not wait: send it to an adviser."


def download_case(
    view: View,
    store: Store,
    case_id: int,
    *,
    key: str | None = None,
    type: Literal["secondary", "tertiary"] = "secondary",
) -> None:
    st.download_button(
        "Download for an adviser",
        lambda: case_file(store, case_id, view.settings),
        file_name=f"leafwatch-case-{case_id}.html",
        mime="text/html",
        on_click="ignore",
        icon=":material/download:",
        key=key,
        type=type,
    )


def who_and_when(view: View, decision: Decision) -> str:
    return f"{plain(decision.who)}, {moment(decision.time, view.zone)}"


def advice_of(decision: Decision) -> str:
    """As Markdown, in the lines that it was written in."""
    advice = decision.finding.advice or NEXT_STEPS.get(decision.finding.kind, "")
    return "  \n".join(map(plain, advice.splitlines()))
