"""The built wheel, away from the checkout."""

import subprocess
import sys
import zipfile

from playwright.sync_api import expect

from dashboard.shell import PAGES
from tests.browser.driving import PHONE, ROOT, scrolls_sideways, serving, settle


def test_every_page_of_the_wheel_draws_on_a_phone(visit, home, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    start = (
        f"import sys; sys.path.insert(0, {str(tmp_path / 'site')!r}); import dashboard.cli as cli;"
        "assert cli.__file__.startswith(sys.path[0]); cli.main()"
    )
    with serving(home, [sys.executable, "-c", start, "serve", "--no-browser", "--port"]) as url:
        page = visit(url, PHONE)
        expect(page.get_by_alt_text("as Leafwatch measured them").first).to_be_visible()
        for entry in PAGES[1:]:
            page.goto(f"{url}/{entry.name.replace('_', '-')}")
            settle(page, entry.title)
            expect(page.get_by_text("This page could not be drawn")).to_have_count(0)
            assert not scrolls_sideways(page), entry.title
