"""What a finger needs: reasons that show without a tooltip, and answers that come into view."""

from playwright.sync_api import expect

from dashboard.gate.upload_limits import A_VISITORS_MINUTE
from data_sources.simulation.leaves import draw_leaf
from greenhouse.judging.uploads import save_upload
from tests.browser.driving import PHONE, SHARE, serving, settle


def test_a_refused_upload_says_why_in_the_servers_words(home, visit):
    files = [
        {"name": f"{number}.jpg", "mimeType": "image/jpeg", "buffer": b"x"}
        for number in range(A_VISITORS_MINUTE + 1)
    ]
    with serving(home, SHARE) as url:
        page = visit(f"{url}/diagnose", PHONE, has_touch=True)
        settle(page, "Diagnose")
        page.locator("input[type=file]").set_input_files(files)
        reason = page.get_by_test_id("stFileChip").get_by_role("alert")
        expect(reason).to_contain_text(f"over {A_VISITORS_MINUTE} uploads in a minute")
        assert reason.bounding_box()["width"] > 200


def test_an_earlier_photo_opens_in_view_from_a_button_that_fits_a_finger(home, store, visit):
    for seed in range(8):
        save_upload(store, draw_leaf(seed, 10).photo, f"{seed}.jpg", "tomato")
    with serving(home) as url:
        page = visit(f"{url}/diagnose", PHONE, has_touch=True)
        settle(page, "Diagnose")
        oldest = page.locator("[class*=st-key-open-] button").last
        assert oldest.bounding_box()["height"] >= 40
        oldest.tap()
        expect(page.locator("[class*=st-key-answer-]").get_by_text("0.jpg")).to_be_in_viewport()
