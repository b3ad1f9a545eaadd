"""Each rig's and camera's name, crop and time zone."""

import streamlit as st

from dashboard.shell import link_to
from dashboard.text import plain
from dashboard.widgets.settings.saving import refuse, save
from dashboard.widgets.zones import zone_names, zone_words
from greenhouse.config.settings import DeviceSettings, Settings
from greenhouse.photos.heads import known_crops
from greenhouse.readings.cameras import Camera, list_cameras
from greenhouse.readings.devices import Device, list_devices
from greenhouse.service.installation import View

LONGEST_NAME = 60


def devices_form(view: View, settings: Settings) -> None:
    rigs = sorted(list_devices(view.own_store, settings), key=lambda each: each.key)
    cameras = sorted(list_cameras(view.own_store, settings), key=lambda each: each.key)
    if not rigs and not cameras:
        st.info("Your rigs and cameras show here once they have reported.", icon=":material/sensors:")
        link_to("connect", "Connect a database")
        return
    crops = list(known_crops(view.own_store))
    with st.form("devices", border=False):
        own = dict(settings.devices)
        # A camera that shares its key with a rig shares its settings.
        everything: list[Device | Camera] = [*cameras, *rigs]
        for each in sorted(
            {each.key: each for each in everything}.values(), key=lambda each: each in cameras
        ):
            own[each.key] = _fields(each, settings, crops)
        if st.form_submit_button("Save", type="primary"):
            for group in (rigs, cameras):
                names = [name for each in group if (name := own[each.key].name)]
                if len(set(names)) < len(names):
                    refuse("two devices have the same name")
                    return
            save(devices={key: each for key, each in own.items() if each != DeviceSettings()} or None)


def _fields(device: Device | Camera, settings: Settings, crops: list[str]) -> DeviceSettings:
    saved = settings.device(device.key)
    crops = list(dict.fromkeys(filter(None, [*crops, saved.crop])))
    zones = sorted(filter(None, {*zone_names(), saved.timezone}))
    with st.container(horizontal=True, gap="xsmall", border=True):
        name = st.text_input(
            f"Name of {plain(device.name)}",
            saved.name or "",
            LONGEST_NAME,
            key=f"name-{device.key}",
            help=f"Exports and the mapping call it {plain(device.key)}",
        )
        crop = st.selectbox(
            "Crop",
            crops,
            crops.index(saved.crop) if saved.crop else None,
            format_func=str.capitalize,
            placeholder=settings.crop.capitalize(),
            key=f"crop-{device.key}",
        )
        zone = st.selectbox(
            "Time zone",
            zones,
            zones.index(saved.timezone) if saved.timezone else None,
            format_func=zone_words,
            placeholder=zone_words(settings.timezone),
            key=f"zone-{device.key}",
        )
    return DeviceSettings(name=name.strip() or None, crop=crop, timezone=zone)
