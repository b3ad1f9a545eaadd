"""The gate, in this process, in front of an app that gives everything to anyone. No request leaves it."""

import re

import pytest
import streamlit as st
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from dashboard.context import close_installations, installation
from dashboard.gate import gate, upload_limits
from dashboard.gate.callers import TICKET_HEADER, holder_of
from dashboard.gate.door import FOR_ONE_NAME, FROM_ONE_PLACE, Door
from dashboard.server import app_options, streamlit_options
from greenhouse.access.accounts import list_people, remove_person, set_password, set_role
from greenhouse.config.settings import update_settings

PASSWORD = "a good password"
SOCKET = "ws://localhost/_stcore/stream"
UPLOAD = "/_stcore/upload_file/session/file"
GUARDED = (
    "/",
    "/climate",
    "/media/0123456789abcdef.jpg",
    "/_stcore/host-config",
    "/static/index.js",
    "/healthz/x",
)
ELSEWHERE = "192.0.2.7"


async def everything(request):
    return PlainTextResponse("private")


async def stream(socket):
    await socket.accept()
    await socket.send_text("known" if holder_of(socket.headers[TICKET_HEADER]) else "unknown")
    while echo := (await socket.receive()).get("bytes"):
        await socket.send_bytes(echo)


@pytest.fixture
def started_on(monkeypatch):
    """Gives a function that makes browsers, each with cookies of its own."""
    monkeypatch.setattr(gate, "RECHECK_SECONDS", 0.02)
    monkeypatch.setattr(upload_limits, "_held_by_streamlit", lambda: 0)

    def start(address):
        monkeypatch.setattr(st, "get_option", streamlit_options(address, None, browser=False).get)
        routes = [
            WebSocketRoute("/_stcore/stream", stream),
            Route("/{path:path}", everything, methods=["GET", "PUT"]),
        ]
        app = Starlette(routes=app_options()["routes"] + routes, middleware=[Middleware(gate.Gate, Door())])

        def browser(peer="127.0.0.1", base="http://localhost", **options):
            return TestClient(app, base, client=(peer, 1), follow_redirects=False, **options)

        return browser

    yield start
    close_installations()


def reaches(browser):
    """Whether it gets everything. Anything between that and nothing fails."""
    got = [
        browser.get(path).text == "private"
        for path in GUARDED
        if "media" not in path and "static" not in path
    ]
    got.append(browser.put(UPLOAD, content=b"photo").text == "private")
    try:
        with browser.websocket_connect(SOCKET) as socket:
            got.append(socket.receive_text() == "known")
    except WebSocketDisconnect:
        got.append(False)
    assert len(set(got)) == 1, got
    return got[0]


def sign_in(browser, name="Ana", password=PASSWORD, at="/"):
    return browser.post(at, data={"name": name, "password": password})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"peer": ELSEWHERE}, "another machine"),
        ({"headers": {"Host": "rebound.invalid"}}, "other than localhost"),
        ({"headers": {"Host": "localhost.rebound.invalid:8501"}}, "other than localhost"),
        ({"headers": {"Origin": "http://localhost:9"}}, "another site"),
        ({"headers": {"Origin": "null"}}, "another site"),
        *(
            ({"headers": {name: "127.0.0.1"}}, "proxy or a tunnel")
            for name in ("X-Forwarded-For", "Forwarded", "Via", "X-Real-IP", "CF-Ray", "Tailscale-User-Login")
        ),
    ],
)
def test_with_no_accounts_it_serves_this_machine_alone(started_on, options, cause):
    browser = started_on("127.0.0.1")
    assert reaches(browser())
    refused = browser(**options)
    assert not reaches(refused)
    assert all(cause in refused.get(path).text for path in GUARDED)


def test_an_account_closes_everything_at_once_and_signing_in_opens_it(started_on, member):
    browser = started_on("127.0.0.1")(headers={TICKET_HEADER: "made up"})
    assert reaches(browser)
    member("Ana", "grower")
    assert not reaches(browser)
    assert {browser.get(path).status_code for path in GUARDED} == {401}
    assert browser.get("/healthz").json() == {"recorder": "idle"}
    assert sign_in(browser, password="wrong").text == sign_in(browser, "Nobody").text.replace("Nobody", "Ana")

    answer = sign_in(browser, at="/climate?range=Month")
    assert answer.headers["location"] == "./climate?range=Month"
    cookie = answer.headers.get_list("set-cookie")[0]
    assert cookie.endswith("HttpOnly; Max-Age=2592000; Path=/; SameSite=lax")
    assert reaches(browser)
    assert browser.get(GUARDED[2]).headers["cache-control"] == "private"


def test_health_is_an_error_when_nothing_can_be_recorded(started_on, home, store):
    (home / "settings.toml").write_text("not = [toml")
    answer = started_on("0.0.0.0")(ELSEWHERE).get("/healthz")
    assert (answer.status_code, answer.json()) == (503, {"recorder": "settings_wrong"})


@pytest.mark.parametrize(
    "path", ["//other.invalid", "/%5Cother.invalid", "/http:other.invalid", "/a%0D%0Ab:c"]
)
def test_signing_in_leads_to_no_other_site(started_on, member, path):
    member("Ana", "grower")
    answer = sign_in(started_on("127.0.0.1")(), at=f"http://localhost{path}")
    assert re.fullmatch(r"\./[\w.%]+", answer.headers["location"])


def test_another_site_cannot_use_a_signed_in_browser(started_on, member):
    cookies = {"leafwatch": member("Ana", "admin").token}
    browser = started_on("0.0.0.0")
    assert reaches(browser(cookies=cookies, headers={"Origin": "http://localhost"}))
    assert not reaches(browser(cookies=cookies, headers={"Origin": "http://localhost:9"}))


def test_guessing_is_slowed_and_locks_out_no_browser_that_has_signed_in(started_on, member):
    member("Ana", "admin")
    browser = started_on("0.0.0.0")
    phone = browser(ELSEWHERE)
    assert {sign_in(phone).status_code for _ in range(FROM_ONE_PLACE + 2)} == {303}
    guesser = browser(ELSEWHERE)
    statuses = [sign_in(guesser, password="a guess").status_code for _ in range(FROM_ONE_PLACE + 1)]
    assert statuses == [401] * FROM_ONE_PLACE + [429]
    assert sign_in(guesser).status_code == 429
    assert sign_in(browser("192.0.2.8")).status_code == 303
    many = [
        sign_in(browser(f"192.0.2.{100 + n}"), password="a guess").status_code for n in range(FOR_ONE_NAME)
    ]
    assert many.count(401) == FOR_ONE_NAME - FROM_ONE_PLACE
    assert sign_in(phone).status_code == 303


@pytest.mark.parametrize(
    "change",
    [
        lambda store: remove_person(store, "Ana"),
        lambda store: set_role(store, "Ana", "agronomist"),
        lambda store: set_password(store, "Ana", "another password"),
    ],
)
def test_a_change_to_a_person_cuts_their_open_tab_off(started_on, store, member, change):
    member("Ben", "admin")
    browser = started_on("127.0.0.1")(cookies={"leafwatch": member("Ana", "grower").token})
    with browser.websocket_connect(SOCKET) as socket:
        socket.receive_text()
        change(store)
        assert socket.receive()["type"] == "websocket.close"


def test_real_data_or_a_connection_ends_the_public_demo(started_on, greenhouse, database, home):
    browser = started_on("0.0.0.0")
    stranger = browser(ELSEWHERE)
    assert reaches(stranger)
    assert stranger.get("/static/media/icons.woff2").status_code == 200
    assert stranger.get(GUARDED[2]).status_code == 404
    update_settings(home, firebase={"url": database.url})
    assert not reaches(stranger)
    (home / "settings.toml").write_text("not = [toml")
    assert not reaches(stranger)
    (home / "settings.toml").unlink()
    with stranger.websocket_connect(SOCKET) as socket:
        socket.receive_text()
        greenhouse.record([{}])
        assert socket.receive()["type"] == "websocket.close"
    assert not reaches(stranger)
    assert not reaches(browser())
    assert "Create the first admin" in stranger.get("/climate").text


def test_streamlits_metrics_are_closed_to_everyone(started_on, member):
    def status(browser):
        return browser.get("/_stcore/metrics").status_code

    assert status(started_on("127.0.0.1")()) == 404
    browser = started_on("0.0.0.0")
    assert status(browser(ELSEWHERE)) == 404
    assert status(browser(cookies={"leafwatch": member("Ana", "admin").token})) == 404
    assert status(browser(ELSEWHERE)) == 401


def test_a_visitor_gets_the_files_that_their_page_showed_and_no_address_that_they_typed(started_on):
    browser = started_on("0.0.0.0")
    one, other = (browser(ELSEWHERE, cookies={"leafwatch_visitor": name}) for name in "ab")
    photo, download = GUARDED[2], "/media/fedcba9876543210.html"
    shown, offered, typed = ForwardMsg(), ForwardMsg(), ForwardMsg()
    shown.delta.new_element.imgs.imgs.add(url=photo)
    offered.delta.new_element.download_button.url = download
    typed.delta.new_element.text_input.default = photo
    for visitor, message in ((one, shown), (one, offered), (other, typed)):
        with visitor.websocket_connect(SOCKET) as socket:
            socket.receive_text()
            socket.send_bytes(message.SerializeToString())
            socket.receive_bytes()
    for path in (photo, download):
        assert [each.get(path).status_code for each in (one, other, browser(ELSEWHERE))] == [200, 404, 404]


def test_the_first_admin_takes_the_printed_code_once(started_on, greenhouse, store, capsys):
    greenhouse.record([{}])
    browser = started_on("0.0.0.0")
    owner, stranger = browser(ELSEWHERE), browser(ELSEWHERE)
    page = stranger.get("/").text
    (code,) = re.findall(r"and enter (\S+)", capsys.readouterr().err)
    assert code not in page

    def claim(who, name, code, password=PASSWORD):
        return who.post("/first-admin", data={"name": name, "password": password, "code": code})

    assert {claim(stranger, "Eve", guess).status_code for guess in ("", "é", code[:-1])} == {403}
    assert "8 to 200 characters" in claim(owner, "Ana", code, "short").text
    assert claim(owner, "Ana", code).headers["location"] == "./"
    claim(stranger, "Eve", code)
    assert [(person.name, person.role) for person in list_people(store)] == [("Ana", "admin")]
    assert (reaches(owner), reaches(stranger)) == (True, False)


def test_a_store_that_fails_lets_nobody_in_and_tells_strangers_nothing(started_on, home):
    browser = started_on("127.0.0.1")
    installation().store.close()
    (home / "leafwatch.db").write_bytes(b"not a database" * 100)
    assert not reaches(browser())
    assert "leafwatch.db" in browser().get("/").text
    assert "leafwatch.db" not in browser(ELSEWHERE).get("/").text


def test_uploads_past_a_limit_are_refused_unread(started_on, member, monkeypatch):
    browser = started_on("0.0.0.0")
    visitors = [browser(ELSEWHERE).put(UPLOAD, content=b"x").status_code for _ in range(21)]
    assert visitors == [200] * 20 + [429]
    grower = browser(ELSEWHERE, cookies={"leafwatch": member("Ana", "grower").token})

    def put(megabytes):
        return grower.put(UPLOAD, headers={"Content-Length": str(megabytes * 2**20)})

    assert put(40).status_code == 200
    assert "at most 40 MB" in put(41).text
    monkeypatch.setattr(upload_limits, "_held_by_streamlit", lambda: 390 * 2**20)
    assert (put(5).status_code, put(20).status_code) == (200, 413)
