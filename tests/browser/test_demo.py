from playwright.sync_api import expect

from greenhouse.readings.devices import has_data
from tests.browser.driving import PHONE, STREAMLIT_RUN, go_to, scrolls_sideways, serving, settle


def test_streamlit_run_shows_the_demo_on_a_phone_from_a_cold_deep_link(home, store, visit):
    with serving(home, STREAMLIT_RUN) as url:
        page = visit(f"{url}/climate?range=Month", PHONE, color_scheme="dark")
        settle(page, "Climate")
        expect(page.get_by_role("radio", name="Month")).to_be_checked()
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(16, 23, 19)")
        for title in ("Leaf health", "Diagnose", "Climate", "Overview"):
            go_to(page, title)
            expect(page.get_by_text("Demo greenhouse")).to_be_visible()
            assert not scrolls_sideways(page), title
        expect(page.locator(".st-key-headline")).to_be_in_viewport(ratio=1)
        # The frames fill in with no reload.
        expect(page.get_by_alt_text("as Leafwatch measured them")).to_be_visible()
    assert not has_data(store)
    assert "Traceback" not in (home / "server.log").read_text()
