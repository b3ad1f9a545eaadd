"""Keeps other web sites' scripts away from the page data."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


class SameOriginOnly:
    """Refuses a WebSocket that another site opens.

    Streamlit would refuse it too, but only after asking an outside service for this machine's address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = scope["type"] == "websocket" and _is_foreign(Headers(scope=scope))
        await (WebSocketClose() if refused else self._app)(scope, receive, send)


def _is_foreign(headers: Headers) -> bool:
    return "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")
