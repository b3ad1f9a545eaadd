"""What the rig's camera saw last."""

import streamlit as st

from dashboard.shell import link_to, refresh_soon
from dashboard.text import plain
from dashboard.widgets.climate_fit import climate_fit_note
from dashboard.widgets.diagnosis import disease_card, measures
from dashboard.widgets.notices import camera_notices
from dashboard.widgets.photos import show_photo
from dashboard.widgets.review.standing import picture_verdict
from dashboard.wording import ago, moment, percent, rig_label_name
from greenhouse.photos.pictures import Picture, list_pictures
from greenhouse.photos.storing import load_photo
from greenhouse.readings.source_health import Health
from greenhouse.service.installation import View
from greenhouse.times import in_words


def latest_photos(view: View, newest: Picture, readable: Picture | None, health: Health) -> None:
    """`readable` is what `latest_readable_frame` gives."""
    with st.card("Camera", caption=f"Last frame {ago(newest.time, view.now)}. {_next_due(view, health)}"):
        camera_notices(health)
        if readable and readable.diagnosis:
            with st.container(gap="xxsmall"):
                show_photo(view.store, readable)
                which = "The latest frame" if readable.id == newest.id else "The latest readable frame"
                by = "" if readable.photo else ", as the camera itself diagnosed it"
                st.caption(f"{which}, {moment(readable.time, view.zone)}{by}")
            picture_verdict(view, view.store, readable)
            disease_card(readable.answer or readable.diagnosis, expanded=False)
            if readable.measurable:
                measures(readable.diagnosis)
            climate_fit_note(view, readable, view.store)
            link_to("leaf_health", "Is it getting worse?")
        elif not health.photo_problem:
            st.info("The latest frame is being fetched and diagnosed.", icon=":material/hourglass_top:")
            refresh_soon()
        with st.container(gap="xxsmall"):
            caption = _labelled_photo(view)
            st.caption("  \n".join(filter(None, (caption, rig_says(newest)))))


def rig_says(frame: Picture) -> str:
    """The rig's own figures, as Markdown."""
    figures = [plain(rig_label_name(frame.rig_label))] if frame.rig_label else []
    if frame.rig_brown_percent is not None:
        figures.append(f"{percent(frame.rig_brown_percent)} brown")
    return f"The rig's hint: {', '.join(figures)}" if figures else ""


def _labelled_photo(view: View) -> str | None:
    """Shows the latest, and returns its caption."""
    for frame in list_pictures(view.store, "frame", having="labelled_photo", limit=1, camera=view.camera):
        if jpeg := load_photo(view.store, frame.labelled_photo or ""):
            st.image(jpeg, width="stretch", alt="The frame as the rig's own script marked it")
            return f"The rig's labelled photo, {moment(frame.time, view.zone)}"
    return None


def _next_due(view: View, health: Health) -> str:
    due = health.next_photo_due.get(view.camera or "")
    if due is None:
        return ""
    late = f", and is {in_words(view.now - due)} late" if due < view.now else ""
    return f"The next {'was' if late else 'is'} due {moment(due, view.zone)}{late}."
