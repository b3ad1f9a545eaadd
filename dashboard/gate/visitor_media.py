"""Keeps a demo visitor's photos and downloads to them. Streamlit serves each to anyone with its address."""

import re
from collections import OrderedDict
from collections.abc import Iterator
from typing import Any

from starlette.requests import HTTPConnection
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from dashboard.gate.callers import VISITOR_COOKIE

ADDRESS = re.compile(r"/media/([0-9a-f]{16,})\.?\w*$")
MOST_REMEMBERED = 20_000


def is_media(path: str) -> bool:
    """A photo or a download. Streamlit's fonts are in a folder of the same name."""
    before, found, _ = path.partition("/media/")
    return bool(found) and not before.endswith("/static")


class VisitorMedia:
    def __init__(self) -> None:
        self._shown: OrderedDict[tuple[str | None, str], None] = OrderedDict()

    def note(self, socket: HTTPConnection, sent: bytes) -> None:
        """Remembers the files that this message shows on the visitor's page."""
        if b"/media/" not in sent:
            return
        for url in _urls(ForwardMsg.FromString(sent)):
            if entry := _entry(socket, url):
                self._shown[entry] = None
                self._shown.move_to_end(entry)
        while len(self._shown) > MOST_REMEMBERED:
            self._shown.popitem(last=False)

    def was_shown(self, request: HTTPConnection) -> bool:
        return _entry(request, request.scope["path"]) in self._shown


def _entry(connection: HTTPConnection, url: str) -> tuple[str | None, str] | None:
    found = ADDRESS.search(url)
    return (connection.cookies.get(VISITOR_COOKIE), found[1]) if found else None


def _urls(message: Any) -> Iterator[str]:
    """Of images and downloads alone. An address that was typed into a note comes back in another field."""
    for field, value in message.ListFields():
        if field.name == "url":
            yield str(value)
        elif field.message_type:
            for inner in [value] if hasattr(value, "ListFields") else value:
                if hasattr(inner, "ListFields"):
                    yield from _urls(inner)
