"""Did the spray help? Lesion growth on either side of it, and the days as a time-lapse."""

from collections.abc import Sequence
from datetime import date
from zoneinfo import ZoneInfo

import streamlit as st

from dashboard.charts.frame import Period
from dashboard.wording import day_name, growth_words
from greenhouse.leaves.leaf_health import LeafHealth
from greenhouse.leaves.lesion_growth import treatment_effects
from greenhouse.leaves.time_lapse import time_lapse
from greenhouse.readings.diary import entries
from greenhouse.service.installation import View
from greenhouse.store import Store

MOST_TREATMENTS = 4


def treatment_card(view: View, health: LeafHealth, period: Period) -> None:
    effects = treatment_effects(health.lesion, entries(view.store, period.start, period.end), view.zone)[
        :MOST_TREATMENTS
    ]
    with st.card("Before and after a spray", caption="Lesion share over the week on either side."):
        for effect in effects:
            st.markdown(f"**Sprayed {day_name(effect.day)}.** {growth_words(effect)}")
        if effects:
            st.caption("Weather and pruning change it too, so this does not prove what the spray did.")
        else:
            st.markdown(":gray[No spray in this range. Tap **Log care** on Overview when you spray.]")


def time_lapse_card(view: View, health: LeafHealth) -> None:
    with st.card("Time-lapse", caption="Each day's typical frame."):
        if len(health.lesion) < 2:
            st.markdown(":gray[It needs readable frames from two days. Choose a longer range.]")
        elif st.toggle("Play", key="time_lapse"):
            days = [spread.day for spread in health.lesion]
            if gif := _film(
                view.store, str(view.store.engine.url), days, view.settings.timezone, view.camera
            ):
                st.image(gif, width="stretch", alt="The camera's frames, one for each day")


@st.cache_data(max_entries=4, ttl=3600, show_spinner="Putting the frames together…")
def _film(
    _store: Store, store_name: str, days: Sequence[date], timezone: str, camera: str | None
) -> bytes | None:
    """`store_name` keeps the demo's film apart from the real one in the cache."""
    return time_lapse(_store, days, ZoneInfo(timezone), camera)
