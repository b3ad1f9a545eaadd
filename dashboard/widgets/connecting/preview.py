"""What was found in a database, and the button that saves the connection."""

import streamlit as st

from dashboard.context import installation
from dashboard.permissions import require
from dashboard.text import plain
from dashboard.widgets.connecting.form import PROPOSAL, Proposal
from dashboard.wording import MISSING, ago
from greenhouse.connections.saving import save_connection
from greenhouse.connections.survey import STOCK_CLOCK, FoundDevice, Survey
from greenhouse.folder.home import postgres_url
from greenhouse.readings.devices import usual_name
from greenhouse.service.installation import View
from greenhouse.times import to_seconds

MOST_DEVICES = 6


def preview(view: View, proposal: Proposal) -> bool:
    """Whether it has just been saved."""
    found = proposal.found
    st.header("What is there", anchor=False)
    if not found.mapping.layout.paths:
        st.info(
            f"{plain(found.findings[0])} Check that the rig writes to this address. You can connect now, "
            "and its readings will show once they come.",
            icon=":material/hourglass_empty:",
        )
    for number, device in enumerate(found.devices[:MOST_DEVICES], 1):
        _device_card(view, device, usual_name(device.key, number, len(found.devices)))
    if len(found.devices) > MOST_DEVICES:
        st.caption(f"And {len(found.devices) - MOST_DEVICES} more.")
    if found.rig_timezone:
        st.caption(STOCK_CLOCK)
    _camera(view, found)
    if found.mapping.notes:
        notes = "".join(f"\n- {plain(note)}" for note in found.mapping.notes)
        st.warning(f"**Worth checking**\n{notes}", icon=":material/help:")
    if found.mapping.layout.paths:
        with st.expander("Where each reading comes from", icon=":material/account_tree:"):
            st.markdown("\n".join(f"- {plain(finding)}" for finding in found.findings))
            st.caption(f"Once it is saved, this can be corrected in {plain(str(found.mapping.path))}")
    home = installation().home
    if proposal.key and postgres_url(home):
        st.caption("The key is saved in the PostgreSQL database, for every Leafwatch that shares it.")
    elif proposal.key:
        st.caption("The key is saved in the data folder, where only this computer's account can read it.")
    if not st.button("Save and start recording", type="primary"):
        return False
    require("configure")
    save_connection(
        view.own_store, home, found, to_seconds(view.now), timezone=proposal.timezone, key=proposal.key
    )
    del st.session_state[PROPOSAL]
    st.session_state["connections_saved"] = st.session_state.get("connections_saved", 0) + 1
    return True


def _device_card(view: View, device: FoundDevice, name: str) -> None:
    heard = (
        f"Last reading {ago(device.time, view.now)}." if device.time else "These values carry no usable time."
    )
    clock = " Its clock does not keep the chosen time zone." if device.clock_disagrees else ""
    with st.card(plain(view.settings.device(device.key).name or name), caption=heard + clock):
        grid = st.grid(4, min_column_width=130, gap=10)
        for sensor, value in device.readings.items():
            shown = MISSING if value is None else view.settings.in_units(sensor).format(value)
            grid.metric(plain(sensor.name), shown, delta_description="Probe fault" if value is None else None)


def _camera(view: View, found: Survey) -> None:
    if found.latest_frame is None:
        return
    with st.card("Camera", caption=f"Last frame {ago(found.latest_frame, view.now)}."):
        if found.photo_problem is None:
            st.markdown("Its latest photo was fetched.")
        elif found.linked_bucket and found.linked_bucket != found.firebase.bucket:
            st.markdown(
                f"To get its photos, enter the bucket {plain(found.linked_bucket)} above and look again."
            )
        else:
            st.markdown(plain(found.photo_problem))
