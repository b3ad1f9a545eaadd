"""Asks for a database's address and key, and looks at what is there. Nothing is saved yet."""

from dataclasses import dataclass, field

import streamlit as st

from dashboard.context import installation
from dashboard.permissions import require
from dashboard.text import plain
from dashboard.widgets.zones import zone_names, zone_words
from data_sources.credentials import key_text
from data_sources.firebase import bucket_name, database_url
from data_sources.source import SourceError
from greenhouse.config.settings import Firebase, Settings
from greenhouse.connections.saving import propose
from greenhouse.connections.survey import Survey
from greenhouse.errors import LeafwatchError
from greenhouse.times import to_seconds, utc_now

# In the session, between looking and confirming.
PROPOSAL = "proposed_connection"


@dataclass(frozen=True)
class Proposal:
    found: Survey
    timezone: str
    key: str | None = field(repr=False)


def connection_form(settings: Settings) -> None:
    chosen = "timezone" in settings.model_fields_set
    zone = st.context.timezone if not chosen and st.context.timezone in zone_names() else settings.timezone
    zones = sorted({*zone_names(), zone or settings.timezone})
    # A new form once one is saved, so that the key does not stay in the page.
    with st.form(f"connect-{st.session_state.get('connections_saved', 0)}"):
        url = st.text_input(
            "Database address",
            placeholder="https://NAME.firebaseio.com",
            help="In the Firebase console, under Realtime Database, above the data.",
        )
        file = st.file_uploader(
            "Service account key, unless the database is public",
            max_upload_size=1,
            help="In the Firebase console: Project settings, Service accounts, Generate new private key.",
        )
        left, right = st.columns(2)
        timezone = left.selectbox(
            "The greenhouse's time zone", zones, zones.index(zone), format_func=zone_words
        )
        bucket = right.text_input(
            "Storage bucket, if there are photos", placeholder="NAME.firebasestorage.app"
        )
        if not st.form_submit_button("Look at the database", type="primary"):
            return
        require("configure")
        st.session_state.pop(PROPOSAL, None)
        try:
            with st.spinner("Sampling the database…"):
                key = key_text(file.getvalue()) if file else None
                st.session_state[PROPOSAL] = _look(settings, url, bucket.strip(), timezone, key)
        except (SourceError, LeafwatchError) as error:
            st.error(plain(str(error)), icon=":material/error:")


def _look(settings: Settings, url: str, bucket: str, timezone: str, key: str | None) -> Proposal:
    url = database_url(url)
    saved = next((each for each in settings.connections if each.url == url), Firebase(url=url))
    given = {"bucket": bucket_name(bucket), "photo_folder": None} if bucket else {}
    firebase = saved.model_copy(update=given | ({"credentials": None} if key else {}))
    found = propose(
        installation().home, settings, firebase, to_seconds(utc_now()), timezone=timezone, key=key
    )
    return Proposal(found, timezone, key)
