"""The web server round the pages: its options, and the recorder that lives as long as it does."""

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

from dashboard.context import close_installations, installation
from dashboard.origin import SameOriginOnly
from dashboard.shell import ASSETS, main, show_failure
from greenhouse.errors import LeafwatchError

LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERY_ADDRESS = ("0.0.0.0", "::")


@asynccontextmanager
async def _lifespan(demo_photos: Sequence[Path], _app: st.App) -> AsyncIterator[None]:
    host = st.get_option("server.address")
    url = own_url(host, st.get_option("server.port"))
    installation().start(demo_photos)
    click.echo(f"Leafwatch is at {url} (Ctrl+C stops it).", err=True)
    if host not in LOOPBACK:
        click.echo("There is no sign-in: anyone who can reach this address can use it.", err=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    try:
        yield
    finally:
        close_installations()


def app_options(demo_photos: Sequence[Path] = ()) -> dict[str, Any]:
    return {
        "lifespan": partial(_lifespan, demo_photos),
        "middleware": [Middleware(SameOriginOnly)],
        "on_script_error": show_failure,
    }


def run(host: str | None, port: int | None, *, browser: bool, demo_photos: Sequence[Path]) -> None:
    """Serves until stopped."""
    st.App(main, **app_options(demo_photos)).run(config=streamlit_options(host, port, browser=browser))


def streamlit_options(host: str | None, port: int | None, *, browser: bool) -> dict[str, Any]:
    options = dict(_flatten(tomllib.loads((ASSETS / "streamlit.toml").read_text(encoding="utf-8"))))
    if host:
        options["server.address"] = host
        # On a network the dashboard is reached by names that we cannot know.
        options["server.allowedHosts"] = list(LOOPBACK) if host in LOOPBACK else ["*"]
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


def own_url(host: str | None, port: int) -> str:
    """Refuses an address that nobody chose, since Streamlit's own default is every address."""
    if not host:
        raise LeafwatchError(
            "No address is set, so the dashboard would be open to the network; "
            "put back .streamlit/config.toml, or start it with `leafwatch`."
        )
    name = "localhost" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}"
