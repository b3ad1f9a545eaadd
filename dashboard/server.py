"""The web server round the pages: its options, and the recorder that lives as long as it does."""

import ctypes
import platform
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click
import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from streamlit.web.bootstrap import load_config_options

from dashboard.addresses import announce, own_url
from dashboard.context import close_installations, installation
from dashboard.gate.door import FIRST_ADMIN, Door
from dashboard.gate.gate import Gate, is_shared
from dashboard.shell import ASSETS, main, show_failure
from greenhouse.access.accounts import has_accounts

M_ARENA_MAX = -8


def _share_heaps() -> None:
    """Each run of a page has a new thread, and glibc would keep eight heaps a core, each at its fullest."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 2)


@asynccontextmanager
async def _lifespan(door: Door, demo_photos: Sequence[Path], _app: st.App) -> AsyncIterator[None]:
    host, port = st.get_option("server.address"), st.get_option("server.port")
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    url = own_url(host, port, scheme)
    _share_heaps()
    installation().start(demo_photos)
    announce(host, port, scheme)
    if is_shared() and not has_accounts(installation().store):
        click.echo("There are no accounts yet, so it shows nothing but the demo.", err=True)
        door.announce_code()
        url += f"/{FIRST_ADMIN}"
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    try:
        yield
    finally:
        close_installations()


def _health(_request: Request) -> JSONResponse:
    """Open to anyone, so it says one word."""
    state = installation().recorder_state()
    return JSONResponse({"recorder": state}, 200 if state.ok else 503, {"Cache-Control": "no-store"})


def app_options(demo_photos: Sequence[Path] = ()) -> dict[str, Any]:
    door = Door()
    return {
        "lifespan": partial(_lifespan, door, demo_photos),
        "routes": [Route("/healthz", _health)],
        "middleware": [Middleware(Gate, door)],
        "on_script_error": show_failure,
    }


def run(host: str | None, port: int | None, *, browser: bool, demo_photos: Sequence[Path]) -> None:
    """Serves until stopped."""
    options = streamlit_options(host, port, browser=browser)
    # Inside the server, a store that cannot be opened would be a traceback. The secrets may name the store,
    # and reading them before the options would bring a warning that the options have changed.
    load_config_options(options)
    installation()
    st.App(main, **app_options(demo_photos)).run(config=options)


def streamlit_options(host: str | None, port: int | None, *, browser: bool) -> dict[str, Any]:
    options = dict(_flatten(tomllib.loads((ASSETS / "streamlit.toml").read_text(encoding="utf-8"))))
    if host:
        options["server.address"] = host
    if port:
        options["server.port"] = port
    if not browser:
        options["server.headless"] = True
    return options


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
