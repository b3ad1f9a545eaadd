"""The answers to a grower's own photos."""

from collections.abc import Sequence

import streamlit as st

from dashboard.permissions import require
from dashboard.shell import scroll_to
from dashboard.text import plain
from dashboard.widgets.climate_fit import climate_fit_note
from dashboard.widgets.diagnosis import disease_card, measures, picture_badge, top_three, verdict
from dashboard.widgets.intake import open_upload
from dashboard.widgets.photos import THUMBNAIL_SIZE, observation_of, photo_viewer, show_photo
from dashboard.widgets.review.standing import advice_of, picture_verdict, second_opinion, whether_anyone_looks
from dashboard.wording import moment
from greenhouse.judging.uploads import MAX_NOTE, annotate
from greenhouse.photos.heads import head_for, policy_for
from greenhouse.photos.pictures import Picture, list_pictures
from greenhouse.service.installation import View
from inference import combine

EARLIER_SHOWN = 8


def answer(view: View, picture: Picture) -> None:
    if picture.diagnosis is None:
        return
    with st.card(plain(picture.file), key=f"answer-{picture.id}"):
        if picture.drawn:
            st.badge("Drawn by Leafwatch, not a real leaf", icon=":material/draw:", color="violet")
        words, photo = st.columns(2, gap="medium")
        with words:
            picture_verdict(view, view.own_store, picture)
            top_three(picture.diagnosis)
            if picture.measurable:
                measures(picture.diagnosis)
            climate_fit_note(view, picture, view.own_store)
            second_opinion(view.own_store, picture)
        with photo:
            photo_viewer(view.own_store, picture)
        disease_card(picture.answer or picture.diagnosis)
        _note_form(view, [picture])
    # On a phone the answer is far above the button that opened it.
    if st.session_state.pop("reopened", False):
        scroll_to(f".st-key-answer-{picture.id}")


def combined_answer(view: View, pictures: Sequence[Picture], crop: str) -> None:
    store = view.own_store
    observations = list(filter(None, (observation_of(store, picture) for picture in pictures)))
    if not observations:
        st.warning(
            "These photos are damaged in the store; upload them again.", icon=":material/broken_image:"
        )
        return
    diagnosis = combine(observations, head_for(store, crop), policy_for(store, crop))
    with st.card(f"One plant, from {len(pictures)} photos", key="combined"):
        verdict(diagnosis, queued=any(picture.waiting for picture in pictures))
        if any(picture.waiting for picture in pictures):
            st.caption(whether_anyone_looks(view, store))
        top_three(diagnosis)
        grid = st.grid(3, min_column_width=280)
        for picture in pictures:
            with grid.container(gap="xsmall"):
                st.markdown(f"{plain(picture.file)} {picture_badge(picture)}")
                photo_viewer(store, picture)
                if picture.diagnosis and picture.measurable:
                    measures(picture.diagnosis)
                if picture.decision:
                    st.markdown(advice_of(picture.decision))
                second_opinion(store, picture)
        if not any(picture.decision for picture in pictures):
            disease_card(diagnosis)
        _note_form(view, pictures)


def earlier_uploads(view: View, showing: Sequence[Picture]) -> None:
    recent = list_pictures(view.own_store, "upload", limit=EARLIER_SHOWN + len(showing))
    shown = {picture.id for picture in showing}
    earlier = [picture for picture in recent if picture.id not in shown][:EARLIER_SHOWN]
    if not earlier:
        return
    st.header("Earlier photos", anchor=False)
    grid = st.grid(4, min_column_width=160, gap=(16, 10))
    for picture in earlier:
        with grid.container(gap="xxsmall"):
            show_photo(view.own_store, picture, size=THUMBNAIL_SIZE)
            st.markdown(picture_badge(picture) + (" :violet-badge[Drawn]" if picture.drawn else ""))
            st.caption(f"{plain(picture.plant or picture.file)} · {moment(picture.time, view.zone)}")
            st.button("Open", key=f"open-{picture.id}", on_click=_reopen, args=[picture.id], size="small")


def _reopen(picture_id: int) -> None:
    open_upload(picture_id)
    st.session_state["reopened"] = True


def _note_form(view: View, pictures: Sequence[Picture]) -> None:
    first = pictures[0]
    key = "-".join(str(picture.id) for picture in pictures)
    with st.form(f"note-{key}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        plant = st.text_input("Plant or row", first.plant or "", max_chars=100, key=f"plant-{key}", width=220)
        note = st.text_input("Note", first.note or "", max_chars=MAX_NOTE, key=f"words-{key}")
        if st.form_submit_button("Save"):
            require("tend")
            # A field left as it was must not wipe what another of the photos has.
            new_plant = plant if plant != (first.plant or "") else None
            new_note = note if note != (first.note or "") else None
            for picture in pictures:
                annotate(view.own_store, picture.id, plant=new_plant, note=new_note)
            st.toast("Saved with the photo.", icon=":material/check:")
