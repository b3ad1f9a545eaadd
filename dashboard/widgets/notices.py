"""Why data is old or missing."""

from typing import NoReturn

import streamlit as st

from dashboard.shell import end_page, link_to
from dashboard.text import plain
from dashboard.wording import ago
from greenhouse.readings.source_health import Health
from greenhouse.service.installation import View


def connection_notice(view: View, health: Health) -> None:
    if health.problem:
        reached = f", last reached {ago(health.last_success, view.now)}" if health.last_success else ""
        st.warning(
            f"**Showing what is stored.** {plain(health.problem)} Leafwatch keeps trying{reached}.",
            icon=":material/cloud_off:",
        )


def clock_notices(health: Health) -> None:
    for warning in health.warnings:
        # The camera's card has that one.
        if warning != health.photo_problem:
            st.info(plain(warning), icon=":material/schedule:")


def camera_notices(health: Health) -> None:
    if health.photo_problem:
        st.info(plain(health.photo_problem), icon=":material/no_photography:")


def no_readings_yet() -> None:
    st.info(
        "**No data yet.** Switch the rig on: its next reading shows here by itself, usually within a few "
        "minutes. Past data can be added with `leafwatch import FILE`.",
        icon=":material/hourglass_empty:",
    )


def nothing_in_range() -> None:
    st.markdown(":gray[No usable readings in this range. Choose a longer one, or check the probe.]")


def stop_without_frames() -> NoReturn:
    st.info(
        "**No camera frames yet.** Start the rig's camera script, and they show here by themselves.",
        icon=":material/hourglass_empty:",
    )
    link_to("diagnose", "Diagnose a photo of your own")
    end_page()
