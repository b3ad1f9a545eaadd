"""Stored photos on screen: outlined, plain, or with the model's heat map."""

from typing import Literal

import streamlit as st

from greenhouse.photos import storing
from greenhouse.photos.pictures import Picture, load_observation
from greenhouse.store import Store
from inference import Observation, heat_map, open_photo, outlined

Look = Literal["Outlined", "Plain", "Where it looked"]
LOOKS: dict[Look, str] = {
    "Outlined": "The leaf in white and its lesions in pink, as Leafwatch measured them.",
    "Plain": "The photo as it was taken.",
    "Where it looked": "The warmer the colour, the more that part counted.",
}
FULL_SIZE, THUMBNAIL_SIZE = 1280, 640


def observation_of(store: Store, picture: Picture) -> Observation | None:
    stored = load_observation(store, picture.id)
    return Observation.from_bytes(stored) if stored else None


def show_photo(store: Store, picture: Picture, look: Look = "Outlined", size: int = FULL_SIZE) -> None:
    """Outlines are left off a picture that could not be measured."""
    look = "Plain" if look == "Outlined" and not picture.measurable else look
    model = picture.diagnosis.model if picture.diagnosis else None
    if picture.photo and (jpeg := _drawn(store, picture, picture.photo, model, look, size)):
        st.image(jpeg, width="stretch", alt=LOOKS[look])
    elif picture.thinned:
        st.caption("This photo was thinned to save space. Its figures are kept.")
    elif picture.photo:
        st.warning(
            "This photo is damaged in the store; its diagnosis stands.", icon=":material/broken_image:"
        )


def photo_viewer(store: Store, picture: Picture) -> None:
    """The photo, with a choice of how to see it."""
    if picture.thinned:
        show_photo(store, picture)
        return
    looks = [look for look in LOOKS if picture.measurable or look != "Outlined"]
    place = st.container()
    look = st.segmented_control(
        "Show",
        looks,
        default=looks[0],
        required=True,
        key=f"look-{picture.kind}-{picture.id}",
        label_visibility="collapsed",
        size="small",
    )
    st.caption(LOOKS[look])
    with place:
        show_photo(store, picture, look)


@st.cache_data(max_entries=100, show_spinner=False)
def _drawn(
    _store: Store, _picture: Picture, digest: str, model: str | None, look: Look, size: int
) -> bytes | None:
    """`model` is part of the cache's key, since another model draws other outlines."""
    jpeg = storing.load_photo(_store, digest)
    if jpeg is None:
        return None
    photo = open_photo(jpeg)
    photo.thumbnail((size, size))
    if look != "Plain" and (observation := observation_of(_store, _picture)):
        photo = (outlined if look == "Outlined" else heat_map)(photo, observation)
    return storing.encode(photo)
