"""How the model does on this farm, and teaching it from the agronomists' decisions."""

import streamlit as st

from dashboard.permissions import allowed, guarded, may, require
from dashboard.text import plain
from dashboard.widgets.evidence import show_table
from dashboard.wording import chance, moment
from greenhouse.judging.learning import describe, go_back, learn
from greenhouse.photos.heads import StoredHead, stored_heads
from greenhouse.review.agreement import agreement, confidence_drift
from greenhouse.service.installation import View
from training.lesson import Lesson

SHOWN_VERSIONS = 5


def on_this_farm(view: View, crop: str) -> None:
    st.header("In this greenhouse", anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        if (table := agreement(view.own_store, crop)).rows:
            show_table(table)
        else:
            st.markdown("Decide some of your own photos under Review to see how often the model agrees.")
        _drift(view, crop)
    with right:
        _learn_button(view, crop)
        _versions(view, crop)


def _drift(view: View, crop: str) -> None:
    drift = confidence_drift(view.store, crop, view.now)
    if drift is None:
        st.caption("After a few weeks of photos, this also says whether confidence has drifted.")
        return
    figures = f"{chance(drift.recent)} over the last week, against {chance(drift.earlier)} the month before."
    if drift.notable:
        st.warning(
            f"**Confidence has drifted:** {figures} The plants, the light or the camera may have changed.",
            icon=":material/trending_down:" if drift.recent < drift.earlier else ":material/trending_up:",
        )
    else:
        st.markdown(f":material/trending_flat: Confidence is steady: {figures}")


def _learn_button(view: View, crop: str) -> None:
    st.markdown("It can learn from your decisions. The new model is used only if it tests better here.")
    if allowed("learn") and st.button("Learn from the decisions", icon=":material/school:"):
        require("learn")
        with st.spinner("Learning and testing…"):
            st.session_state["learned"] = learn(view.own_store, crop)
        st.rerun()  # the parts above were drawn from the old model
    if learned := st.session_state.pop("learned", None):
        (st.success if learned.adopted else st.info)(plain(" ".join(learned.sentences)))


def _versions(view: View, crop: str) -> None:
    stored = stored_heads(view.own_store, crop)
    original = next((head for head in stored if head.origin == "trained"), None)
    learned = [
        head for head in stored if head.origin == "learned" and (not original or head.id > original.id)
    ]
    if not learned:
        return
    for number, head in enumerate(learned):
        if head.active or number < SHOWN_VERSIONS:
            lesson = plain(describe(Lesson.model_validate_json(head.report))[0])
            _version(
                view,
                crop,
                head,
                f"**Learned {moment(head.created, view.zone)}**  \n:small[{lesson}]",
                head.active,
            )
    _version(view, crop, original, "**The original model**", not any(head.active for head in learned))


def _version(view: View, crop: str, head: StoredHead | None, title: str, in_use: bool) -> None:
    head_id = head.id if head else None
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(title)
        if in_use:
            st.badge("In use", icon=":material/check:", color="green")
        elif may("learn"):
            st.button(
                "Use this",
                key=f"use-{head_id}",
                on_click=guarded("learn", go_back),
                args=[view.own_store, crop, head_id],
            )
