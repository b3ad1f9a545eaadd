"""The reservoir's shape, and when the rig waters."""

from datetime import time

import streamlit as st

from dashboard.widgets.settings.saving import refuse, save
from greenhouse.config.settings import Settings

DIRECTIONS = {"emptier": "Emptier: the sensor looks down at the water", "fuller": "Fuller"}


def water_form(settings: Settings) -> None:
    reservoir = settings.reservoir
    with st.form("water"):
        depth = st.number_input(
            "Reservoir depth (cm)", value=float(reservoir.depth_cm), step=1.0, format="%g", width=240
        )
        direction = st.radio(
            "A larger distance means",
            list(DIRECTIONS),
            list(DIRECTIONS).index(reservoir.larger_means),
            format_func=DIRECTIONS.__getitem__,
        )
        schedule = st.text_input(
            "The rig waters at",
            ", ".join(f"{clock:%H:%M}" for clock in settings.watering_times),
            placeholder="No schedule",
        )
        st.caption("Leafwatch does not switch pumps. It looks for a rise in soil moisture after these times.")
        if st.form_submit_button("Save", type="primary"):
            try:
                times = {time.fromisoformat(text.zfill(5)) for text in schedule.replace(",", " ").split()}
            except ValueError:
                refuse("write the watering times like 06:00, 16:00")
                return
            if depth <= 0:
                refuse("the depth must be more than 0 cm")
                return
            save(
                reservoir={"depth_cm": depth, "larger_means": direction},
                watering_times=sorted(times, key=str),
            )
