import json

from playwright.sync_api import expect

from greenhouse.config.settings import update_settings
from tests.browser.driving import PHONE, scrolls_sideways, serving, settle
from tests.support.database import FakeDatabase
from tests.support.keys import secret_line, service_account


def connected(home, database):
    """So that no time goes on building the demo."""
    update_settings(home, firebase={"url": database.url})
    return home


def test_from_a_pasted_address_to_a_rigs_own_readings(visit, home, database):
    database.push("greenhouse/log", {"airTemp": "75.2°F", "heater": True})
    key = {
        "name": "key.json",
        "mimeType": "application/json",
        "buffer": json.dumps(service_account()).encode(),
    }
    with FakeDatabase() as empty, serving(connected(home, empty)) as url:
        page = visit(f"{url}/connect", PHONE)
        settle(page, "Connect")
        page.get_by_role("textbox", name="Database address").fill(database.url)
        page.locator("input[type=file]").set_input_files(key)
        expect(page.get_by_text("key.json")).to_be_visible()
        page.get_by_role("button", name="Look at the database").click()
        expect(page.get_by_text("24.0 °C")).to_be_visible()
        assert not scrolls_sideways(page)
        page.get_by_role("button", name="Save and start recording").click()
        settle(page, "Overview")
        expect(page.get_by_text("Heater: on")).to_be_visible()
    assert secret_line() not in (home / "server.log").read_text()
