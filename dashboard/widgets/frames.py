"""The camera's frames: one day's, and two days side by side."""

from datetime import date, datetime
from math import ceil

import streamlit as st

from dashboard.shell import scroll_to
from dashboard.text import plain
from dashboard.widgets.camera import rig_says
from dashboard.widgets.diagnosis import name_of, picture_badge
from dashboard.widgets.filters import choose_day
from dashboard.widgets.photos import THUMBNAIL_SIZE, show_photo
from dashboard.widgets.review.standing import second_opinion
from dashboard.wording import day_name, moment, percent
from greenhouse.leaves.leaf_health import frames_on, typical_frame
from greenhouse.photos.pictures import Picture
from greenhouse.service.installation import View

FRAMES_A_PAGE = 8


def open_day(day: str) -> None:
    """For a callback. Takes an ISO date."""
    st.session_state["day"] = date.fromisoformat(day)
    st.session_state["day_clicked"] = True


def day_of_frames(view: View, first: datetime, latest: date) -> None:
    heading = st.empty()
    day = choose_day("Another day", "day", view, first) or latest
    heading.header(f"Frames of {day_name(day)}", anchor="frames")
    # On a phone the frames are far below the chart that was tapped.
    if st.session_state.pop("day_clicked", False):
        scroll_to("#frames")
    frames = sorted(
        frames_on(view.store, day, view.zone, view.camera), key=lambda frame: not frame.measurable
    )
    if not frames:
        st.caption("The camera took none on that day. Choose another.")
    grid = st.grid(4, min_column_width=160, gap=(16, 10), key="day_frames")
    pages = ceil(len(frames) / FRAMES_A_PAGE)
    page = st.pagination(pages, key=f"page-{day}") if pages > 1 else 1
    for frame in frames[(page - 1) * FRAMES_A_PAGE : page * FRAMES_A_PAGE]:
        with grid.container(gap="xxsmall"):
            frame_tile(view, frame)
            second_opinion(view.store, frame)


def two_days(view: View, first: datetime, earlier: date, later: date) -> None:
    st.header("Then and now", anchor=False)
    grid = st.grid(2, min_column_width=140, gap=10)
    for label, key, default in (("Another first day", "then", earlier), ("Another last day", "now", later)):
        with grid.container(gap="xsmall"):
            day = choose_day(label, key, view, first) or default
            if frame := typical_frame(frames_on(view.store, day, view.zone, view.camera)):
                frame_tile(view, frame)
            else:
                st.caption(f"No readable frame on {day_name(day)}. Choose another day.")


def frame_tile(view: View, frame: Picture) -> None:
    show_photo(view.store, frame, size=THUMBNAIL_SIZE)
    diagnosis = frame.diagnosis
    why = " ".join(diagnosis.reasons) if diagnosis else frame.photo_problem
    st.markdown(
        f"**{moment(frame.time, view.zone)}** {picture_badge(frame)}", help=plain(why) if why else None
    )
    lesions = f"Lesions {percent(diagnosis.lesion_percent)}  \n" if diagnosis and frame.measurable else ""
    overruled = frame.decision and diagnosis and diagnosis.label
    model = f"The model: {name_of(overruled)}  \n" if overruled else ""
    st.caption(lesions + model + rig_says(frame))
