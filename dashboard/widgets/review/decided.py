"""The latest decisions, each of which can be opened again or undone."""

import streamlit as st

from dashboard.permissions import may
from dashboard.widgets.diagnosis import decision_badge, name_of
from dashboard.widgets.photos import THUMBNAIL_SIZE, show_photo
from dashboard.widgets.review.case import case_title
from dashboard.widgets.review.desk import Desk, Ticket, stores_of
from dashboard.widgets.review.standing import who_and_when
from greenhouse.review.queue import decided_cases
from greenhouse.service.installation import View

SHOWN = 20


def latest_decisions(view: View, desk: Desk) -> None:
    decided = [
        (store, case, case.decision)
        for store in stores_of(view)
        for case in decided_cases(store, limit=SHOWN)
        if case.decision
    ]
    if not decided:
        st.info("**Nothing has been decided yet.** Start under One by one.", icon=":material/history:")
        return
    grid = st.grid(5, min_column_width=160, gap=(20, 10))
    for store, case, decision in sorted(decided, key=lambda each: each[2].time, reverse=True)[:SHOWN]:
        key = f"{id(store)}-{case.id}"
        with grid.container(gap="xxsmall"):
            show_photo(store, case.lead, "Plain", THUMBNAIL_SIZE)
            st.markdown(decision_badge(decision))
            guess = f"  \nThe model: {name_of(case.diagnosis.label)}" if case.diagnosis.label else ""
            st.caption(f"{case_title(view, case)}{guess}  \n{who_and_when(view, decision)}")
            with st.container(horizontal=True, gap="xsmall"):
                st.button(
                    "Open",
                    f"open-{key}",
                    on_click=desk.open_alone,
                    args=[Ticket(store, case.id)],
                    size="small",
                )
                if may("decide"):
                    st.button(
                        "Undo", f"undo-{key}", on_click=desk.undo, args=[[(store, decision)]], size="small"
                    )
    st.caption(
        "`leafwatch review list --decided` lists them all. `leafwatch export decided FOLDER` writes their "
        "photos in one folder for each class, with a CSV."
    )
