"""Several cases side by side, with one decision for those that are ticked."""

from collections.abc import Sequence
from math import ceil

import streamlit as st

from dashboard.widgets.diagnosis import name_of
from dashboard.widgets.photos import THUMBNAIL_SIZE, show_photo
from dashboard.widgets.review.case import case_badges, case_title
from dashboard.widgets.review.desk import Desk, Ticket
from dashboard.widgets.review.finding_form import finding_fields
from greenhouse.photos.decisions import Finding
from greenhouse.review.labels import known_labels
from greenhouse.service.installation import View

CASES_A_PAGE = 12


def several_cases(view: View, desk: Desk, queue: Sequence[Ticket]) -> None:
    pages = ceil(len(queue) / CASES_A_PAGE)
    gallery, answer = st.columns([2, 1], gap="medium")
    bar = gallery.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center")
    tick_all = bar.container(width="content")
    page = bar.pagination(pages, key=f"several-{pages}") if pages > 1 else 1
    cases = {ticket: ticket.load() for ticket in queue[(page - 1) * CASES_A_PAGE : page * CASES_A_PAGE]}
    # A class belongs to one crop, so one decision cannot span two.
    crops = list(dict.fromkeys(case.diagnosis.crop for case in cases.values()))
    crop = bar.selectbox("Crop", crops, format_func=str.capitalize, width=160) if len(crops) > 1 else crops[0]
    boxes = {f"tick-{id(t.store)}-{t.case_id}": t for t, case in cases.items() if case.diagnosis.crop == crop}
    tick_all.button("Tick all of these", on_click=lambda: st.session_state.update(dict.fromkeys(boxes, True)))

    grid = gallery.grid(4, min_column_width=150, gap=(16, 10))
    for key, ticket in boxes.items():
        case = cases[ticket]
        with grid.container(gap="xxsmall"):
            show_photo(ticket.store, case.lead, "Plain", THUMBNAIL_SIZE)
            guess = "" if case.blind or not case.diagnosis.label else f"{name_of(case.diagnosis.label)}?"
            st.checkbox(guess or "No guess shown", key=key)
            st.caption(f"{case_title(view, case)} {case_badges(view, ticket, case)}")

    def save(finding: Finding) -> None:
        ticked = [ticket for key, ticket in boxes.items() if st.session_state.get(key)]
        desk.decide([(ticket.store, cases[ticket]) for ticket in ticked], finding)

    # A fresh form for each decision, so that advice for one batch does not go to the next.
    key = f"several-{len(desk.undoable)}"
    with answer.form(key):
        st.markdown("**One decision for the ticked cases**")
        finding_fields(key, known_labels(view.own_store, crop), Finding(), save)
