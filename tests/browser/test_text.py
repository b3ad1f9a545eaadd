"""Other people's text shows as it was typed. The `visit` fixture fails on any request that it causes."""

from playwright.sync_api import expect

from data_sources.simulation.leaves import draw_leaf
from greenhouse.judging.uploads import save_upload
from greenhouse.times import utc_now
from tests.browser.driving import go_to, serving, settle

LIVE = "![x](http://a.invalid/x) **b** :red[c] <a href='//a.invalid'>d</a> $e$ a->b :smile: me@a.invalid `f`"
# A database key holds none of . $ # [ ] /
SENSOR = "<b>co*2*<b> %{y} :smile:"
RELAY = "<i>~~mist~~"


def test_markdown_and_html_stay_text(rig, leafwatch, home, store, visit):
    now = utc_now()
    rig.report(now, relays={RELAY: "ON"}, **{SENSOR: 7})
    rig.photograph(now, label=LIVE)
    leafwatch("connect", rig.database.url)
    leafwatch("sync")
    save_upload(store, draw_leaf(1, 10).photo, "leaf.jpg", "tomato", plant=LIVE)

    with serving(home) as url:
        page = visit(url)
        main = page.get_by_test_id("stMain")
        settle(page, "Overview")
        for typed in (SENSOR, RELAY, LIVE):
            expect(main).to_contain_text(typed)
        go_to(page, "Climate")
        expect(main).to_contain_text(SENSOR)
        expect(page.locator(".st-key-relay-timeline .ytick")).to_have_text(RELAY)
        go_to(page, "Leaf health")
        expect(page.locator(".st-key-rig-verdicts .legendtext")).to_have_text(LIVE)
        go_to(page, "Diagnose")
        expect(main).to_contain_text(LIVE)
        expect(main.locator("a[href*='a.invalid'], img[src*='a.invalid']")).to_have_count(0)
