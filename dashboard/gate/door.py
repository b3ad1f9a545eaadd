"""The pages for those who are not let in: signing in, creating the first admin, and refusals."""

import secrets
from collections.abc import Hashable
from typing import Any
from urllib.parse import parse_qsl, quote

import click
from anyio import CapacityLimiter, to_thread
from jinja2 import Environment, PackageLoader
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from dashboard.context import installation
from dashboard.gate.callers import DEVICE_COOKIE, SIGN_IN_COOKIE, address_of, came_by_https
from greenhouse.access import passwords
from greenhouse.access.accounts import add_person, key_of
from greenhouse.access.roles import MAX_NAME, NotAllowedError
from greenhouse.access.sign_ins import LASTS, device_mark, sign_in
from greenhouse.access.throttle import Throttle
from greenhouse.errors import LeafwatchError
from greenhouse.times import DAY, utc_now

FIRST_ADMIN = "first-admin"
# Wrong passwords a minute.
FROM_ONE_PLACE, FOR_ONE_NAME = 5, 20
MOST_WAITING = 10
LONGEST_FORM = 8192
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    "form-action 'self'; frame-ancestors 'self'",
}

_TEMPLATES = Environment(loader=PackageLoader("dashboard", "assets"), autoescape=True)


class Door:
    def __init__(self) -> None:
        self._code: str | None = None
        self._attempts = Throttle()
        # Those who wait for their hash hold no thread, so pages are served meanwhile.
        self._hashing = CapacityLimiter(1)

    def announce_code(self) -> None:
        """Only someone who can read the server's output can become the first admin."""
        if self._code is None:
            self._code = passwords.generate()
            click.echo(f"To create the first admin, open /{FIRST_ADMIN} and enter {self._code}", err=True)

    async def sign_in(self, request: Request) -> Response:
        if request.method != "POST":
            return _page(401, "Sign in", form="sign_in")
        form = await _form(request)
        name, store = form.get("name", ""), installation().store
        mark = await to_thread.run_sync(device_mark, store, name)
        # A browser that has signed in before counts on its own, so strangers cannot lock it out.
        known = _same(request.cookies.get(DEVICE_COOKIE, ""), mark)
        limits: dict[Hashable, int] = (
            {("device", mark): FROM_ONE_PLACE}
            if known
            else {("address", address_of(request)): FROM_ONE_PLACE, ("name", key_of(name)): FOR_ONE_NAME}
        )
        busy = not known and self._hashing.statistics().tasks_waiting >= MOST_WAITING
        if busy or not self._attempts.take(limits):
            problem = "There have been too many attempts; wait a minute, and try again."
            response = _page(429, "Sign in", form="sign_in", name=name, problem=problem)
            response.headers["Retry-After"] = "60"
            return response
        try:
            response = await self._let_in(request, name, form.get("password", ""), _same_page(request))
        except LeafwatchError as error:
            # Any other error comes after the right password, and may say what is wrong with the store.
            status = 401 if isinstance(error, NotAllowedError) else 503
            return _page(status, "Sign in", form="sign_in", name=name, problem=str(error))
        self._attempts.give_back(limits)
        return response

    async def first_admin(self, request: Request) -> Response:
        self.announce_code()
        title = "Create the first admin"
        if request.method != "POST":
            return _page(401, title, form="first_admin")
        form = await _form(request)
        name, password, typed = (form.get(field, "") for field in ("name", "password", "code"))
        code = self._code
        if code is None or not _same(typed.strip().lower(), code):
            problem = "That is not the code; copy it from Leafwatch's terminal or log."
            return _page(403, title, form="first_admin", name=name, problem=problem)
        self._code = None
        try:
            await to_thread.run_sync(add_person, installation().store, name, "admin", password)
        except LeafwatchError as error:
            self._code = code
            return _page(400, title, form="first_admin", name=name, code=code, problem=str(error))
        onward = "./" if last_segment(request) == FIRST_ADMIN else _same_page(request)
        return await self._let_in(request, name, password, onward)

    async def _let_in(self, request: Request, name: str, password: str, onward: str) -> Response:
        store = installation().store
        token = await to_thread.run_sync(sign_in, store, name, password, utc_now(), limiter=self._hashing)
        response = RedirectResponse(onward, 303, HEADERS)
        set_cookie(request, response, SIGN_IN_COOKIE, token, int(LASTS.total_seconds()))
        mark = await to_thread.run_sync(device_mark, store, name)
        set_cookie(request, response, DEVICE_COOKIE, mark, 365 * DAY)
        return response


def refusal(status: int, title: str, *sentences: str) -> Response:
    return _page(status, title, sentences=sentences)


def set_cookie(request: HTTPConnection, response: Response, name: str, value: str, seconds: int) -> None:
    # Lax, so that a link in a notification opens signed in.
    response.set_cookie(name, value, seconds, httponly=True, samesite="lax", secure=came_by_https(request))


def last_segment(request: HTTPConnection) -> str:
    return str(request.scope["path"]).rpartition("/")[2]


def _same_page(request: Request) -> str:
    """The form is sent to the address that was asked for. Being relative, this can name no other site."""
    query = request.scope["query_string"].decode("latin-1")
    return f"./{quote(last_segment(request))}{'?' if query else ''}{query}"


def _page(status: int, title: str, **parts: Any) -> Response:
    template = _TEMPLATES.get_template("door.html")
    html = template.render(title=title, longest_name=MAX_NAME, passwords=passwords, **parts)
    return HTMLResponse(html, status, HEADERS)


async def _form(request: Request) -> dict[str, str]:
    """Empty if it is longer than any of ours."""
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > LONGEST_FORM:
            return {}
    return dict(parse_qsl(body.decode(errors="replace")))


def _same(typed: str, secret: str) -> bool:
    return secrets.compare_digest(typed.encode(errors="replace"), secret.encode())
