import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import DESKTOP, PATIENCE_SECONDS


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens an address in a fresh browser in New York. A request to any other server fails the test."""
    contexts, strays = [], []

    def refuse(route):
        strays.append(route.request.url)
        route.abort()

    def open_page(url, viewport=DESKTOP, **options):
        context = browser.new_context(viewport=viewport, timezone_id="America/New_York", **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.route(lambda requested: urlsplit(requested).netloc != urlsplit(url).netloc, refuse)
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert strays == []
