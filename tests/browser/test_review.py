"""The queue by keyboard alone. The `visit` fixture fails on any request to another server."""

import re

from playwright.sync_api import expect

from greenhouse.judging.uploads import annotate
from greenhouse.photos.decisions import Finding
from greenhouse.review.deciding import Reviewer
from greenhouse.review.queue import get_case, waiting_cases
from tests.browser.driving import PHONE, go_to, scrolls_sideways, serving, settle
from tests.support.cases import doubtful_uploads
from tests.support.greenhouse import Greenhouse

LIVE = "![x](http://a.invalid/x) **b** <img src='//a.invalid/y'>"


def test_cases_are_decided_by_keyboard_and_the_answer_reaches_the_grower(
    home, store, corpus, visit, tmp_path
):
    Greenhouse(store).record([{}])
    for upload in doubtful_uploads(store, corpus, 6):
        annotate(store, upload.id, note=LIVE)
    cases = waiting_cases(store)

    with serving(home) as url:
        page = visit(f"{url}/review?reviewer=Ana")
        progress, keyboard = page.locator(".st-key-progress"), page.keyboard

        def press(key, then_case):
            keyboard.press(key)
            expect(page.locator(".st-key-case_summary")).to_contain_text(cases[then_case].lead.file)
            settle(page, "Review")

        def fill_form(*fields):
            keyboard.press("a")
            expect(page.get_by_label(re.compile("^Class"))).to_be_focused()
            for number, text in enumerate(fields):
                if number:
                    keyboard.press("Tab")
                keyboard.type(text)

        expect(page.locator(".st-key-case_summary")).to_contain_text(LIVE)
        settle(page, "Review")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download for an adviser").click()
        download.value.save_as(tmp_path / "case.html")

        press("1", 1)
        press("x", 2)
        press("z", 1)
        press("2", 2)
        press("ArrowRight", 3)
        Reviewer(store, "Ben").decide([cases[3]], Finding("lab"))
        press("h", 4)
        expect(page.get_by_test_id("stAlert")).to_contain_text("Ben had already decided")
        fill_form("sept", "Air the house.", "spider")
        press("Control+Enter", 5)
        fill_form()
        press("Alt+p", 2)
        fill_form("Sun scald", LIVE)
        keyboard.press("Control+Enter")
        expect(progress).to_contain_text("0 cases waiting. Saved: Sun scald. That is a new class.")

        phone = visit(f"{url}/review?case={cases[2].id}", PHONE)
        expect(phone.get_by_test_id("stMain")).to_contain_text("Decided: Sun scald")
        settle(phone, "Review")
        assert not scrolls_sideways(phone)
        go_to(phone, "Overview")
        expect(phone.locator(".st-key-answers")).to_contain_text(LIVE)

        page.set_content((tmp_path / "case.html").read_text(encoding="utf-8"))
        expect(page.locator("body")).to_contain_text(LIVE)
        assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [640, 640]

    decisions = [get_case(store, case.id).decision for case in cases]
    assert {decision.who for decision in decisions} == {"Ana"}
    assert [decision.finding for decision in decisions] == [
        Finding(label=cases[0].diagnosis.label),
        Finding(label=cases[1].diagnosis.top[1].label),
        Finding(label="sun_scald", advice=LIVE),
        Finding(label="healthy"),
        Finding(label="septoria_leaf_spot", second_label="spider_mites", advice="Air the house."),
        Finding("another_photo"),
    ]
