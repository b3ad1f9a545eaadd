"""Does the last days' climate fit this diagnosis?"""

import streamlit as st

from dashboard.text import plain
from greenhouse.climate.fit import climate_fit
from greenhouse.photos.pictures import Picture
from greenhouse.readings.cameras import devices_beside
from greenhouse.readings.devices import list_devices
from greenhouse.service.installation import View
from greenhouse.store import Store

VERDICTS = {
    True: "The climate fits this",
    False: "The climate has not favoured this",
    None: "Too little is known of the climate",
}


def climate_fit_note(view: View, picture: Picture, store: Store) -> None:
    """`store` holds the picture, so that a real photo is never set against the demo's air."""
    label = picture.settled_label
    if picture.diagnosis is None or label is None:
        return
    devices = list_devices(store, view.settings)
    for device in devices_beside(store, picture.device, devices):
        if fit := climate_fit(
            store, device, view.settings.for_device(device.key), picture.diagnosis.crop, label, picture.time
        ):
            where = f" at {plain(device.name)}" if len(devices) > 1 else ""
            st.caption(
                f":material/air: **{VERDICTS[fit.fits]}{where}.** {fit.reason} "
                "This does not change the diagnosis."
            )
            return
