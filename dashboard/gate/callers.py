"""What a request says about where it comes from, and how a page learns who is behind its WebSocket."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address

from starlette.requests import HTTPConnection

from greenhouse.access.roles import Person
from greenhouse.service.admission import Caller

SIGN_IN_COOKIE, DEVICE_COOKIE, VISITOR_COOKIE = "leafwatch", "leafwatch_device", "leafwatch_visitor"
TICKET_HEADER = "x-leafwatch-ticket"
# How the names of headers begin that only a proxy or a tunnel adds.
RELAYED = (
    *("forwarded", "via", "x-forwarded", "x-real-ip", "x-client-ip", "x-cluster-client-ip", "x-original"),
    *("true-client-ip", "cdn-loop", "cf-", "fastly-", "fly-", "ngrok-", "tailscale-", "x-envoy-"),
)

# A browser could send any header, so ours only names an entry here.
_tickets: dict[str, Caller] = {}


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def why_not_local(request: HTTPConnection) -> str | None:
    # No browser speaks HTTP/1.0, but nginx does unless it is told otherwise.
    if request.scope.get("http_version") == "1.0" or any(
        name.startswith(RELAYED) for name in request.headers
    ):
        return "This request came through a proxy or a tunnel."
    if not is_loopback(address_of(request)):
        return "This request came from another machine."
    host = request.headers.get("host", "").lower()
    if not is_loopback(host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]):
        return "This request was for a name other than localhost."
    return None


def address_of(request: HTTPConnection) -> str:
    """The server has already put the browser's address in place of a trusted proxy's."""
    return request.client.host if request.client else ""


def is_from_another_site(request: HTTPConnection) -> bool:
    origin = request.headers.get("origin")
    hosts = (request.headers.get("host"), request.headers.get("x-forwarded-host"))
    return origin is not None and origin.partition("://")[2] not in hosts


def came_by_https(request: HTTPConnection) -> bool:
    said = (
        request.scope["scheme"],
        *(request.headers.get(name, "") for name in ("origin", "x-forwarded-proto")),
    )
    return any(each.startswith("https") for each in said)


def stamp_of(person: Person | None) -> str:
    """An open tab reloads when this changes."""
    return hashlib.sha256(repr(person).encode()).hexdigest()[:16]


@contextmanager
def ticket_for(caller: Caller) -> Iterator[str]:
    ticket = secrets.token_hex()
    _tickets[ticket] = caller
    try:
        yield ticket
    finally:
        del _tickets[ticket]


def holder_of(ticket: str | None) -> Caller | None:
    return _tickets.get(ticket or "")
