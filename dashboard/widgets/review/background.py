"""Below a case: its other frames, the same view earlier, the climate, and similar decided photos."""

from collections.abc import Sequence
from math import ceil

import streamlit as st

from dashboard.case_file import climate_lines
from dashboard.permissions import may
from dashboard.text import plain
from dashboard.widgets.photos import show_photo
from dashboard.widgets.review.desk import Desk, Ticket
from dashboard.wording import moment
from greenhouse.photos.pictures import Picture
from greenhouse.review.background import CLIMATE_DAYS, earlier_views, precedents
from greenhouse.review.queue import Case, extent, pictures_of
from greenhouse.service.installation import View
from greenhouse.store import Store
from greenhouse.wording import count

FRAMES_A_PAGE = 6
SMALL = 320


def background(view: View, desk: Desk, ticket: Ticket, case: Case) -> None:
    store = ticket.store
    grid = st.grid(3, min_column_width=300, gap=10)
    if case.lead.kind == "frame":
        with grid.card("The same view earlier", height="stretch"):
            earlier = [(frame, moment(frame.time, view.zone)) for frame in earlier_views(store, case.lead)]
            _strip(store, earlier, "The camera has no readable frame from those days.")
    with grid.card(f"Climate of the {CLIMATE_DAYS} days before", height="stretch"):
        if lines := climate_lines(store, case, view.settings):
            st.markdown("  \n".join(f"**{name}**  \n:small[{plain(figures)}]" for name, figures in lines))
        else:
            st.caption("No readings from those days. They show here once a rig is recording.")
    # The model picks these, so they would give its answer away.
    if not case.blind:
        with grid.card("Most like it, decided here", height="stretch"):
            alike = [(c.lead, plain(c.decision.finding.name)) for c in precedents(store, case) if c.decision]
            _strip(store, alike, "None yet. Photos that you decide will show here.")
    _frames(view, desk, ticket)


def _strip(store: Store, captioned: Sequence[tuple[Picture, str]], otherwise: str) -> None:
    if not captioned:
        st.caption(otherwise)
        return
    grid = st.grid(max(2, len(captioned)), min_column_width=80, gap=8)
    for picture, caption in captioned:
        with grid.container(gap="xxsmall"):
            show_photo(store, picture, "Plain", SMALL)
            st.caption(caption)


def _frames(view: View, desk: Desk, ticket: Ticket) -> None:
    span = extent(*ticket)
    if span.count < 2:
        return
    caption = (
        f"{moment(span.first, view.zone)} to {moment(span.last, view.zone)}. One decision covers them all."
    )
    with st.card(f"{count(span.count, 'frame')} in this case", caption=caption):
        grid = st.grid(FRAMES_A_PAGE, min_column_width=130, gap=8)
        pages = ceil(span.count / FRAMES_A_PAGE)
        page = st.pagination(pages, key=f"frames-{ticket.case_id}-{pages}") if pages > 1 else 1
        for frame in pictures_of(*ticket, skip=(page - 1) * FRAMES_A_PAGE, limit=FRAMES_A_PAGE):
            with grid.container(gap="xxsmall"):
                show_photo(ticket.store, frame, "Plain", SMALL)
                st.caption(moment(frame.time, view.zone))
                if may("decide"):
                    args = [ticket.store, frame.id]
                    st.button(
                        "Split off", key=f"split-{frame.id}", on_click=desk.split, args=args, size="small"
                    )
