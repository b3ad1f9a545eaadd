"""The middleware. Plain ASGI, since anything built on HTTP requests alone leaves the WebSocket open."""

import logging
import secrets
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from time import monotonic

import anyio
import streamlit as st
from anyio import to_thread
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from dashboard.context import installation
from dashboard.gate import callers
from dashboard.gate.door import FIRST_ADMIN, Door, last_segment, refusal, set_cookie
from dashboard.gate.upload_limits import UploadLimits
from dashboard.gate.visitor_media import VisitorMedia, is_media
from greenhouse.access.accounts import has_accounts
from greenhouse.access.roles import VISITOR, Person
from greenhouse.errors import LeafwatchError
from greenhouse.service.admission import Caller, admit
from greenhouse.service.installation import Installation
from greenhouse.times import DAY

# They tell only whether the server works.
OPEN_PATHS = ("/healthz", "/_stcore/health")
# It tells how many people are here and what they hold in memory, and Leafwatch has no use for it.
METRICS = "/_stcore/metrics"
RECHECK_SECONDS = 2
# The browser itself then loads no picture from elsewhere, whatever text reaches a page.
POLICY = "img-src 'self' data: blob:; frame-ancestors 'self'"

logger = logging.getLogger(__name__)


def is_shared() -> bool:
    """Whether it was started for other machines. A proxy could then pass for this one, so nobody is local."""
    return not callers.is_loopback(st.get_option("server.address"))


class Gate:
    def __init__(self, app: ASGIApp, door: Door) -> None:
        self._app = app
        self._door = door
        self._uploads = UploadLimits(app)
        self._media = VisitorMedia()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await self._websocket(HTTPConnection(scope), receive, send)
        elif scope["path"] in OPEN_PATHS:
            await self._app(_without_origin(scope), receive, send)
        else:
            with suppress(ClientDisconnect):
                await self._http(Request(scope, receive), send)

    async def _http(self, request: Request, send: Send) -> None:
        try:
            answer = await self._answer(request)
        except LeafwatchError as error:
            logger.warning("%s", error)
            cause = str(error) if _caller(request).local else "The cause is in the server's log."
            answer = refusal(503, "Leafwatch cannot read its store", cause)
        if isinstance(answer, Response):
            return await answer(request.scope, request.receive, send)
        person = answer

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                _mark(request, person, MutableHeaders(scope=message))
            await send(message)

        _without_origin(request.scope)
        if request.method == "PUT":
            return await self._uploads.take(request, person, send_marked)
        return await self._app(request.scope, request.receive, send_marked)

    async def _answer(self, request: Request) -> Response | Person:
        """A page of our own, or the person for whom Streamlit may answer."""
        if callers.is_from_another_site(request):
            remedy = "Open Leafwatch's own address. A proxy must pass on the Host header, with its port."
            return refusal(403, "That came from another site", remedy)
        caller, path, segment = _caller(request), request.scope["path"], last_segment(request)
        if path.startswith("/static/"):
            person = await to_thread.run_sync(_admit_lately, installation(), caller, int(monotonic() / 10))
        else:
            person = await to_thread.run_sync(admit, installation(), caller)
        if segment == "who":
            return PlainTextResponse(callers.stamp_of(person), headers={"Cache-Control": "no-store"})
        strangers_file = person is VISITOR and is_media(path) and not self._media.was_shown(request)
        if strangers_file or (person and METRICS in path):
            return PlainTextResponse("Not found", 404)
        if person and request.method != "POST" and (person is not VISITOR or segment != FIRST_ADMIN):
            return person
        if await to_thread.run_sync(has_accounts, installation().store):
            return await self._door.sign_in(request)
        if is_shared():
            return await self._door.first_admin(request)
        return person or refusal(
            403,
            "This Leafwatch has no accounts yet",
            f"{callers.why_not_local(request)} Without accounts it opens only on its own machine.",
            "To share it, run “leafwatch user add NAME --role admin” there, and reload this page.",
        )

    async def _websocket(self, request: HTTPConnection, receive: Receive, send: Send) -> None:
        caller, person = _caller(request), None
        if not callers.is_from_another_site(request):
            with suppress(LeafwatchError):
                person = await to_thread.run_sync(admit, installation(), caller)
        if person is None:
            return await WebSocketClose()(request.scope, receive, send)
        if person is VISITOR and not request.cookies.get(callers.VISITOR_COOKIE):
            caller = replace(caller, visitor=secrets.token_urlsafe())
        ended = False

        async def receive_while_admitted() -> Message:
            message = await receive()
            return {"type": "websocket.disconnect", "code": 1008} if ended else message

        async def send_while_admitted(message: Message) -> None:
            if person is VISITOR:
                self._media.note(request, message.get("bytes") or b"")
            if not ended:
                await send(message)

        async def end_on_any_change() -> None:
            nonlocal ended
            while not ended:
                await anyio.sleep(RECHECK_SECONDS)
                # If the store fails the page says so, and can do nothing meanwhile.
                with suppress(LeafwatchError):
                    ended = await to_thread.run_sync(admit, installation(), caller) != person
            with suppress(OSError, RuntimeError):
                await send({"type": "websocket.close", "code": 1008})

        with callers.ticket_for(caller) as ticket:
            MutableHeaders(scope=_without_origin(request.scope))[callers.TICKET_HEADER] = ticket
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(end_on_any_change)
                await self._app(request.scope, receive_while_admitted, send_while_admitted)
                tasks.cancel_scope.cancel()
        return None


def _caller(request: HTTPConnection) -> Caller:
    token = request.cookies.get(callers.SIGN_IN_COOKIE)
    if is_shared():
        return Caller(token, visitor=request.cookies.get(callers.VISITOR_COOKIE) or "new")
    return Caller(token, local=callers.why_not_local(request) is None)


@lru_cache(maxsize=256)
def _admit_lately(installation: Installation, caller: Caller, _period: int) -> Person | None:
    """A page loads dozens of Streamlit's own scripts, which hold nothing of ours."""
    return admit(installation, caller)


def _mark(request: Request, person: Person, headers: MutableHeaders) -> None:
    headers.append("Content-Security-Policy", POLICY)
    if not request.scope["path"].startswith("/static/"):
        # A proxy's cache would hand a photo to anyone.
        headers["Cache-Control"] = "private" if is_media(request.scope["path"]) else "private, no-cache"
        if person is VISITOR and not request.cookies.get(callers.VISITOR_COOKIE):
            set_cookie(request, carrier := Response(), callers.VISITOR_COOKIE, secrets.token_urlsafe(), DAY)
            headers.append("Set-Cookie", carrier.headers["set-cookie"])


def _without_origin(scope: Scope) -> Scope:
    """Streamlit would check it again, and for one that it does not know ask an outside service about us."""
    del MutableHeaders(scope=scope)["origin"]
    return scope
