"""Starting the real server, and driving its pages in Chromium."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import expect

from tests.support.storage import free_port

ROOT = Path(__file__).parents[2]
PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1280, "height": 900}
PATIENCE_SECONDS = 90

LEAFWATCH = [sys.executable, "-c", "from dashboard.cli import main; main()"]
SERVE = [*LEAFWATCH, "serve", "--no-browser", "--port"]
SHARE = [*LEAFWATCH, "serve", "--no-browser", "--host", "0.0.0.0", "--port"]
STREAMLIT_RUN = [
    *(sys.executable, "-m", "streamlit", "run", str(ROOT / "streamlit_app.py")),
    *("--server.headless", "true", "--server.port"),
]

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@contextmanager
def serving(home, command=SERVE):
    """Run the dashboard on `home`, from that folder, and yield its address. It logs to server.log there."""
    home.mkdir(parents=True, exist_ok=True)
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    environment = os.environ | {"LEAFWATCH_HOME": str(home), "PYTHONPATH": str(ROOT)}
    log = home / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, str(port)], env=environment, cwd=home, stdout=output, stderr=output
        )
    try:
        wait_until(lambda: server.poll() is not None or _answers(url))
        assert server.poll() is None, log.read_text()
        yield url
    finally:
        server.terminate()
        server.wait(PATIENCE_SECONDS)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)


def _answers(url):
    try:
        with build_opener(ProxyHandler({})).open(f"{url}/_stcore/health", timeout=PATIENCE_SECONDS):
            return True
    except OSError:
        return False


def settle(page, title):
    """Wait until the page with this title has finished drawing."""
    expect(page.get_by_role("heading", name=title, level=1)).to_be_visible()
    page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    charts = page.get_by_test_id("stPlotlyChart")
    expect(charts.filter(has=page.locator(".main-svg"))).to_have_count(charts.count())


def scrolls_sideways(page):
    parts = page.locator("[data-testid=stMain], [role=tablist]")
    return parts.evaluate_all("parts => parts.some(part => part.scrollWidth > part.clientWidth)")


def go_to(page, title):
    """By the menu on a desktop and the tab bar on a phone, which keeps the session."""
    menu = page.locator(".st-key-tab_bar" if page.viewport_size == PHONE else "[data-testid=stHeader]")
    menu.get_by_role("link", name=title).click()
    settle(page, title)
