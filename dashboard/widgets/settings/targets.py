"""Each sensor's limits, with how often they would have raised an alert here."""

import streamlit as st
from pydantic import ValidationError

from dashboard.text import plain
from dashboard.widgets.settings.saving import refuse, save, saves
from greenhouse.alerting.checking import preview
from greenhouse.config.sensors import SENSORS, Band, Sensor
from greenhouse.config.settings import Settings, Target
from greenhouse.config.targets import Limits, default_limits
from greenhouse.folder.toml_files import reason_for
from greenhouse.readings.devices import Device, list_devices
from greenhouse.service.installation import View
from greenhouse.wording import count

ROWS = ("Day", "Night", "Critical")


def targets_form(view: View, settings: Settings) -> None:
    devices = list_devices(view.store, settings)
    own = [channel.sensor for device in devices for channel in device.sensors]
    usual = [settings.in_units(sensor) for sensor in SENSORS.values() if sensor.kind == "sensor"]
    sensors = {sensor.key: sensor for sensor in own or usual}
    key = st.selectbox(
        "Sensor",
        sensors,
        format_func=lambda key: sensors[key].name,
        key="sensor",
        bind="query-params",
        width=320,
    )
    sensor = sensors[key]
    with st.container(border=True):
        st.caption(
            "Outside the day or night limits for 15 minutes is a warning, and outside the critical ones is "
            "critical. An empty field means no limit."
        )
        current = settings.limits(sensor)
        limits = Limits(*(_band_fields(sensor, row, band) for row, band in zip(ROWS, current, strict=True)))
        watched = st.toggle(
            "Raise alerts for this sensor", key not in settings.unwatched, key=f"watch-{key}-{saves()}"
        )
        others = {name: target for name, target in settings.targets.items() if name != key}
        target = Target.of(limits, default_limits(settings.crop, sensor))
        unwatched = sorted({*settings.unwatched} - {key} if watched else {*settings.unwatched, key})
        changes = {
            "targets": others if target == Target() else others | {key: target},
            "unwatched": unwatched,
        }
        try:
            proposed = Settings.model_validate(dict(settings) | changes)
        except ValidationError as error:
            refuse(reason_for(error))
            return
        _preview(view, [device for device in devices if key in device.channels], settings, proposed, key)
        with st.container(horizontal=True):
            saved = st.button("Save", type="primary")
            reset = key in settings.targets and st.button(f"Use the usual for {plain(settings.crop)}")
        if saved:
            save(**{name: value or None for name, value in changes.items()})
        if reset:
            save(targets=others or None)


def _band_fields(sensor: Sensor, row: str, band: Band) -> Band:
    unit = f" ({plain(sensor.unit)})" if sensor.unit else ""
    limits = []
    with st.container(horizontal=True, wrap=False):
        for side, limit in zip(("low", "high"), band, strict=True):
            shown = None if limit is None else round(float(sensor.shown(limit)), 2)
            key = f"{row}-{side}-{sensor.key}-{saves()}"
            # A field that starts from None can be emptied again.
            st.session_state.setdefault(key, shown)
            typed = st.number_input(
                f"{row} {side}{unit}", value=None, step=1.0, format="%g", placeholder="No limit", key=key
            )
            limits.append(
                limit if typed == shown else None if typed is None else round(sensor.stored(typed), 4)
            )
    return Band(*limits)


def _preview(view: View, devices: list[Device], saved: Settings, proposed: Settings, key: str) -> None:
    def alerts_under(settings: Settings) -> tuple[int, int]:
        found = [preview(view.store, device, settings, key, view.now) for device in devices]
        return sum(number for number, _ in found), max(days for _, days in found)

    if not devices:
        st.caption(
            "Once this sensor has readings, this shows how often the limits would have raised an alert."
        )
        return
    number, days = alerts_under(proposed)
    against = "" if proposed == saved else f", against {alerts_under(saved)[0]} with the saved ones"
    where = "the demo's" if view.is_demo else "your"
    st.info(
        f"In {where} last {count(days, 'day')}, these limits "
        f"would have raised **{count(number, 'alert')}**{against}.",
        icon=":material/query_stats:",
    )
