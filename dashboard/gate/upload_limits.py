"""Refuses an upload before any of it is read. Streamlit keeps every chosen file in memory."""

from collections.abc import Hashable

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Send
from streamlit.runtime import Runtime

from dashboard.gate.callers import address_of
from greenhouse.access.roles import VISITOR, Person
from greenhouse.access.throttle import Throttle

MB = 2**20
A_MINUTE, A_VISITORS_MINUTE = 300, 20
MOST_HELD = 400 * MB
# What a browser puts round the file.
WRAPPING = 4096


def _held_by_streamlit() -> int:
    families = Runtime.instance().uploaded_file_mgr.get_stats().values()
    return sum(getattr(stat, "byte_length", 0) for family in families for stat in family)


class UploadLimits:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._arriving = 0
        self._uploads = Throttle()

    async def take(self, request: Request, person: Person, send: Send) -> None:
        megabytes = st.get_option("server.maxUploadSize")
        largest = megabytes * MB + WRAPPING
        stated = request.headers.get("content-length", "")
        size = int(stated) if stated.isdecimal() else largest
        # A visitor can have a new cookie for the asking.
        who: Hashable
        who, most = (address_of(request), A_VISITORS_MINUTE) if person is VISITOR else (person, A_MINUTE)
        if size > largest:
            status, reason = (
                413,
                f"A file is at most {megabytes} MB; use `leafwatch import` for a larger one.",
            )
        elif _held_by_streamlit() + self._arriving + size > MOST_HELD:
            status, reason = 413, f"Over {MOST_HELD // MB} MB of files are chosen; remove some from the list."
        elif not self._uploads.take({who: most}):
            status, reason = 429, f"That is over {most} uploads in a minute; wait, and add the rest."
        else:
            self._arriving += size
            try:
                return await self._app(request.scope, request.receive, send)
            finally:
                self._arriving -= size
        return await PlainTextResponse(reason, status)(request.scope, request.receive, send)
