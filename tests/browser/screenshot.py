"""Retakes docs/screenshot.png from the demo: `python -m tests.browser.screenshot [PAGE_TITLE]`."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.browser.driving import DESKTOP, ROOT, go_to, serving, settle

if __name__ == "__main__":
    with TemporaryDirectory() as home, serving(Path(home)) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(viewport=DESKTOP)
        page.goto(url)
        page.get_by_alt_text("as Leafwatch measured them").wait_for(timeout=90_000)
        settle(page, "Overview")
        for title in sys.argv[1:]:
            go_to(page, title)
        # Sparklines and photos give no sign that they have been painted.
        page.wait_for_timeout(2000)
        page.screenshot(path=ROOT / "docs" / "screenshot.png")
