from datetime import timedelta

from playwright.sync_api import expect

from greenhouse.config.settings import update_settings
from greenhouse.notifying.recipients import add_recipient, set_heartbeat
from greenhouse.times import utc_now
from tests.browser.driving import PHONE, scrolls_sideways, serving, settle, wait_until
from tests.support.greenhouse import Greenhouse
from tests.support.inboxes import Webhook


def test_an_alert_reaches_the_phone_and_the_grower_deals_with_it(rig, home, store, visit):
    house = Greenhouse(store)
    house.now = utc_now() - timedelta(hours=1)
    house.record([{}] * 10 + [{"moisture": 15}] * 10)
    with Webhook() as hook, serving(home) as url:
        add_recipient(home, "growers", hook.address)
        set_heartbeat(home, hook.url)
        update_settings(home, firebase={"url": rig.database.url}, notifications={"public_url": url})
        wait_until(lambda: hook.messages and hook.beats)

        page = visit(hook.messages[0]["message"].splitlines()[-1], PHONE)
        settle(page, "Climate")
        expect(page.get_by_text("Low 15 %")).to_be_visible()
        expect(page.get_by_test_id("stPlotlyChart")).to_have_count(2)

        page.goto(url)
        settle(page, "Overview")
        expect(page.locator(".st-key-headline")).to_be_in_viewport(ratio=1)
        page.get_by_role("button", name="Snooze").click()
        page.get_by_text("1 day").click()
        expect(page.get_by_text("Snoozed until")).to_be_visible()
        page.get_by_role("button", name="Log care").click()
        page.get_by_role("button", name="Watered").click()
        expect(page.get_by_text("Watered: saved in the diary")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("button", name="Weekly report").click()
        report = download.value.path().read_text(encoding="utf-8")
        assert "<b>Watered</b>" in report
        assert "Soil moisture is too low" in report

        page.goto(f"{url}/settings?section=Notifications")
        settle(page, "Settings")
        page.get_by_role("button", name="Send a test").click()
        expect(page.get_by_text("The test was sent")).to_be_visible()
        assert not scrolls_sideways(page)
    assert hook.titles == ["Needs a look: soil moisture is too low", "Leafwatch test"]
    assert "Traceback" not in (home / "server.log").read_text()


def test_the_demo_sends_nothing(home, visit):
    with Webhook() as hook:
        add_recipient(home, "growers", hook.address)
        set_heartbeat(home, hook.url)
        with serving(home) as url:
            page = visit(url, PHONE)
            expect(page.get_by_text("The potassium probe is not answering", exact=True)).to_be_visible()
            expect(page.get_by_alt_text("as Leafwatch measured them")).to_be_visible()
    assert (hook.messages, hook.beats) == ([], 0)
