"""Servers, and the time until Chromium has drawn their pages."""

import shutil
from contextlib import contextmanager

import psutil
from playwright.sync_api import sync_playwright

from tests.browser.driving import DESKTOP

# Polled on every frame, since Playwright's own assertions back off to a second between tries.
DRAWN = """title => document.querySelector("h1")?.textContent === title
    && document.querySelector("[data-testid=stApp][data-test-script-state=notRunning]")
    && !document.querySelector("[data-testid=stSkeleton]")
    && [...document.querySelectorAll("[data-testid=stPlotlyChart]")].every(c => c.querySelector(".xtick"))
    && [...document.querySelectorAll("[data-testid=stMetricChart]")].every(c => c.querySelector("svg"))
    && [...document.images].every(image => image.complete)"""
FAILURES = "[data-testid=stException], [data-testid=stAlertContentError]:has-text('could not be drawn')"


@contextmanager
def chromium_page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=DESKTOP)
        page.set_default_timeout(300_000)
        yield page


def draw(page, url, title):
    """A whole visit, with the browser's cache as the last visit left it."""
    page.goto(url, wait_until="commit")
    page.wait_for_function(DRAWN, arg=title)
    page.evaluate("new Promise(painted => requestAnimationFrame(() => setTimeout(painted)))")
    assert page.locator(FAILURES).count() == 0, f"{url} failed"


def visitor(page, url, title):
    """A rival for `medians`."""
    return lambda _turn: draw(page, url, title)


def server_at(url):
    """Our own child process that listens there."""
    port = url.rpartition(":")[2]
    return next(child for child in psutil.Process().children() if child.cmdline()[-1:] == [port])


def resident_megabytes(process):
    return process.memory_info().rss / 1e6
