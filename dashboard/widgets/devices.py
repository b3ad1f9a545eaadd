"""Several devices at once: which is worst off, and how their climates compare."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from dashboard.charts.climate import comparison_chart
from dashboard.charts.frame import Period, show
from dashboard.shell import link_to
from dashboard.text import plain
from dashboard.widgets.history import how_to_read, readings_over
from dashboard.wording import ago, listed
from greenhouse.alerting.status import DeviceStatus, State
from greenhouse.config.sensors import Sensor
from greenhouse.readings.devices import Device
from greenhouse.readings.history import summary
from greenhouse.service.installation import View
from greenhouse.wording import count

BADGES: dict[State, str] = {
    "critical": ":red-badge[:material/error: Act now]",
    "no_data": ":red-badge[:material/cloud_off: Silent]",
    "warning": ":orange-badge[:material/warning: Needs a look]",
    "ok": ":green-badge[:material/check_circle: No alerts]",
}
READINGS_SHOWN = 3
# More lines than this cannot be told apart.
MOST_COMPARED = 6


def device_list(view: View, statuses: Sequence[DeviceStatus]) -> None:
    """`statuses` is worst first."""
    grid = st.grid(min(3, len(statuses)), min_column_width=280, gap=10, key="devices")
    for status in statuses:
        device = status.device
        with grid.container(border=True, gap="xxsmall", height="stretch"):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(f"{BADGES[status.state]} **{plain(device.name)}**", width="stretch")
                link_to("climate", "Charts", {"rig": device.name})
            fresh = [
                f"{plain(each.sensor.name)} {each.sensor.format(each.value)}"
                for each in device.sensors
                if each.value is not None and not each.stale(view.now)
            ]
            facts = [plain(view.settings.for_device(device.key).crop.capitalize())]
            facts += [count(len(status.alerts), "alert")] if status.alerts else []
            facts.append(f"heard {ago(device.last_seen, view.now)}")
            st.caption("  \n".join(filter(None, [" · ".join(fresh[:READINGS_SHOWN]), " · ".join(facts)])))


def comparison(view: View, devices: Sequence[Device], period: Period) -> None:
    """A chart for each sensor that two or more of the chosen devices have."""
    by_key = {device.key: device for device in sorted(devices, key=lambda device: device.name)}
    keys = st.multiselect(
        "Rigs to compare",
        by_key,
        format_func=lambda key: by_key[key].name,
        placeholder="All rigs" if len(devices) <= MOST_COMPARED else f"The first {MOST_COMPARED} rigs",
        max_selections=MOST_COMPARED,
        key="compare",
        bind="query-params",
        label_visibility="collapsed",
        width=520,
    )
    chosen = [by_key[key] for key in keys or by_key][:MOST_COMPARED]
    sensors = [channel.sensor for device in chosen for channel in device.sensors]
    shared = [sensor for sensor in dict.fromkeys(sensors) if sensors.count(sensor) > 1]
    if not shared:
        st.info("Choose two or more rigs that have a sensor in common.", icon=":material/compare_arrows:")
        return
    st.caption(how_to_read(period))
    grid = st.grid(min(2, len(shared)), min_column_width=340)
    for sensor in shared:
        with grid.card(plain(sensor.name)):
            _compared(view, sensor, chosen, replace(period, diary=()))


def _compared(view: View, sensor: Sensor, devices: Sequence[Device], period: Period) -> None:
    """A device keeps its place, and so its colour, in every chart."""
    lines, figures, missing = {}, [], []
    for place, device in enumerate(devices):
        channel = device.channels.get(sensor.key)
        if channel and (whole := summary(view.store, channel, period.start, period.end)):
            lines[place] = device.name, readings_over(view, channel, period)
            low, mean, high = map(sensor.format, (whole.low, whole.mean, whole.high))
            figures.append(f"**{plain(device.name)}:** mean {mean}, from {low} to {high}")
        elif channel:
            missing.append(plain(device.name))
    if lines:
        chart = comparison_chart(sensor, lines, period)
        show(chart, key=f"compare-{sensor.key}", alt=f"{sensor.name} over time, a line for each rig")
    if missing:
        figures.append(f"No usable readings from {listed(missing)} in this range. Choose a longer one.")
    st.caption("  \n".join(figures))
