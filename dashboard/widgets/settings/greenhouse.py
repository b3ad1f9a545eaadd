"""The greenhouse itself: its clock, crop and units, and the rig that it is connected to."""

import streamlit as st

from dashboard.context import installation
from dashboard.shell import link_to
from dashboard.text import plain
from dashboard.widgets.settings.saving import save, saving
from dashboard.widgets.zones import zone_names, zone_words
from greenhouse.config.settings import Settings
from greenhouse.connections.saving import disconnect
from greenhouse.folder.documents import SETTINGS_FILE, document
from greenhouse.photos.heads import known_crops
from greenhouse.service.installation import View


def general_section(view: View, settings: Settings) -> None:
    _greenhouse_form(view, settings)
    _connection_card(view, settings)


def _greenhouse_form(view: View, settings: Settings) -> None:
    crops = list(dict.fromkeys([*known_crops(view.own_store), settings.crop]))
    zones = sorted({*zone_names(), settings.timezone, settings.rig_zone.key})
    with st.form("greenhouse"):
        left, right = st.columns(2)
        crop = left.selectbox("Crop", crops, crops.index(settings.crop), format_func=str.capitalize)
        unit = right.segmented_control(
            "Temperatures in",
            ("C", "F"),
            default=settings.temperature_unit,
            format_func="°{}".format,
            required=True,
        )
        left, right = st.columns(2)
        zone = left.selectbox("Time zone", zones, zones.index(settings.timezone), format_func=zone_words)
        rig_zone = right.selectbox(
            "The rig's clock",
            zones,
            zones.index(settings.rig_timezone) if settings.rig_timezone else None,
            format_func=zone_words,
            placeholder="The same as the time zone",
            help="The stock rig keeps Jakarta time wherever it stands. History follows a correction.",
        )
        with st.container(horizontal=True):
            start = st.time_input("Day limits from", settings.daytime.start, width=150)
            end = st.time_input("Night limits from", settings.daytime.end, width=150)
        if st.form_submit_button("Save", type="primary"):
            save(
                crop=crop,
                temperature_unit=unit,
                timezone=zone,
                rig_timezone=rig_zone,
                daytime={"start": start, "end": end},
            )


def _connection_card(view: View, settings: Settings) -> None:
    home = installation().home
    with st.card("Databases"):
        for number, firebase in enumerate(settings.connections):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.text(firebase.url, width="stretch")
                with st.popover("Disconnect", type="tertiary", size="small", key=f"disconnect-{number}"):
                    st.markdown("Recording from it stops. Its history stays.")
                    confirmed = st.button("Stop recording", key=f"stop-{number}")
            if confirmed:
                with saving():
                    disconnect(view.own_store, home, firebase.url)
        link_to("connect", f"Connect {'another' if settings.connections else 'a'} database")
        st.caption(f"These settings can also be edited in {plain(str(document(home, SETTINGS_FILE)))}")
