"""Takes a grower's photos, and diagnoses and stores each one once."""

import random
from collections.abc import Sequence

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dashboard.permissions import require
from dashboard.text import plain
from dashboard.wording import listed
from greenhouse.judging.uploads import save_upload
from greenhouse.photos.heads import head_for, known_crops
from greenhouse.photos.pictures import Picture, get_picture
from greenhouse.service.demo import DRAWN_CROP, sample_leaf
from greenhouse.service.installation import View
from inference import PHOTO_SUFFIXES, UnreadablePhotoError, label_name

# The stored upload that is open in place of the chosen files.
OPENED = "opened_upload"


def choose_crop(view: View) -> str:
    crops = list(known_crops(view.own_store))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        crop = st.selectbox(
            "Crop",
            crops,
            index=crops.index(view.settings.crop) if view.settings.crop in crops else 0,
            format_func=str.capitalize,
            key="crop",
            bind="query-params",
            on_change=close_upload,
            width=180,
        )
        head = head_for(view.own_store, crop)
        with st.popover("What it knows", type="tertiary"):
            st.markdown(plain(listed([label_name(label) for label in head.labels])) + ".")
            st.caption("It cannot name anything else. When it is unsure, it asks for an agronomist.")
    if head.notice:
        st.caption(f":material/info: {plain(head.notice)}")
    return crop


def take_photos(view: View, crop: str) -> list[Picture]:
    """The photos to answer. One that cannot be read is named, and stops nothing."""
    files = st.file_uploader(
        "Photos of leaves, each close up and in daylight",
        type=list(PHOTO_SUFFIXES),
        accept_multiple_files=True,
        on_change=close_upload,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        sample = st.button("Try a sample leaf", icon=":material/draw:")
        live = st.toggle("Use the camera")
    shot = st.camera_input("Take a photo", resolution="1080p", on_change=close_upload) if live else None
    if shot:
        shot.name = "Camera photo"
    with st.spinner("Looking at the leaves…"):
        pictures = _saved(view, [*files, *filter(None, [shot])], crop)
        if sample:
            require("tend")
            leaf = sample_leaf(random.randrange(2**32))
            open_upload(save_upload(view.own_store, leaf, "Sample leaf", DRAWN_CROP, drawn=True).id)
    opened = get_picture(view.own_store, st.session_state[OPENED]) if OPENED in st.session_state else None
    return [opened] if opened else pictures


def open_upload(picture_id: int) -> None:
    st.session_state[OPENED] = picture_id


def close_upload() -> None:
    st.session_state.pop(OPENED, None)


def _saved(view: View, files: Sequence[UploadedFile], crop: str) -> list[Picture]:
    saved: dict[tuple[str, str], int] = st.session_state.setdefault("saved_uploads", {})
    for file in files:
        if (file.file_id, crop) not in saved:
            require("tend")
            try:
                saved[file.file_id, crop] = save_upload(view.own_store, file.getvalue(), file.name, crop).id
            except UnreadablePhotoError as error:
                st.error(f"**{plain(file.name)}**: {plain(str(error))}", icon=":material/broken_image:")
    # The same photo twice is one record, and must count once in a combined answer.
    ids = dict.fromkeys(saved[file.file_id, crop] for file in files if (file.file_id, crop) in saved)
    return list(filter(None, (get_picture(view.own_store, picture_id) for picture_id in ids)))
