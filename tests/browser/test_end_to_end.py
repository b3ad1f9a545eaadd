"""From a rig's database and bucket, through firebase-admin and the recorder, to Chromium."""

from datetime import timedelta

from playwright.sync_api import expect

from greenhouse.photos.pictures import list_pictures
from greenhouse.times import utc_now
from inference import diagnose, label_name
from tests.browser.driving import PHONE, go_to, serving, settle, wait_until


def test_a_connected_rig_is_recorded_diagnosed_and_shown(rig, corpus, leafwatch, home, store, visit):
    now = utc_now()
    *older, newest = corpus.jpegs(4, label="late_blight", setting="lab")
    for days, photo in zip((3, 2, 1), older, strict=True):
        rig.photograph(now - timedelta(days=days), photo, brown=10.5 - days)
    rig.photograph(now - timedelta(minutes=5), newest, brown=12.5, label="Late_blight")
    rig.report(now, temperature=27.4, kalium=65535)
    leafwatch("connect", rig.database.url, "--bucket", rig.storage.name)

    with serving(home) as url:
        # No browser is open yet.
        wait_until(lambda: len(list_pictures(store, "frame", having="photo")) == 4)

        page = visit(url)
        settle(page, "Overview")
        expect(page.locator(".st-key-headline")).to_contain_text("the potassium probe is not answering")
        expect(page.get_by_test_id("stMetric").filter(has_text="Temperature")).to_contain_text("27.4 °C")
        expect(page.get_by_text("Grow light: on")).to_be_visible()
        expect(page.get_by_text("The rig's hint: Late blight, 12.5% brown")).to_be_visible()
        expect(page.get_by_text("The next is due")).to_be_visible()
        for alt in ("as the rig's own script marked it", "as Leafwatch measured them"):
            expect(page.get_by_alt_text(alt)).not_to_have_js_property("naturalWidth", 0)
        for hidden in ("Demo greenhouse", "demoUid", "65535", "65,535", "natrium"):
            expect(page.locator("body")).not_to_contain_text(hidden)

        go_to(page, "Climate")
        expect(page.get_by_text("Low 27.4 °C")).to_be_visible()

        go_to(page, "Leaf health")
        day_columns = page.locator(".st-key-severity .barlayer .point")
        expect(day_columns).to_have_count(4)
        day_columns.first.click(force=True)
        expect(page.locator(".st-key-day_frames")).to_contain_text("7.5% brown")
        assert "day=" in page.url

        phone = visit(f"{url}/diagnose", PHONE)
        settle(phone, "Diagnose")
        (photo,) = corpus.jpegs(1, label="septoria_leaf_spot", setting="lab")
        files = {"mine.jpg": photo, "broken.jpg": b"not a photo"}
        phone.locator("input[type=file]").set_input_files(
            [{"name": name, "mimeType": "image/jpeg", "buffer": content} for name, content in files.items()]
        )
        expect(phone.get_by_text(f"{label_name(diagnose(photo).label)} · ")).to_be_visible()
        expect(phone.get_by_role("alert").filter(has_text="broken.jpg")).to_be_visible()
        phone.get_by_text("Where it looked").click()
        expect(phone.get_by_alt_text("the more that part counted")).not_to_have_js_property("naturalWidth", 0)
        phone.get_by_label("Plant or row").fill("Row 3")
        phone.get_by_role("button", name="Save").click()
        expect(phone.get_by_text("Saved with the photo")).to_be_visible()

    assert [(upload.file, upload.plant) for upload in list_pictures(store, "upload")] == [
        ("mine.jpg", "Row 3")
    ]
    assert "Traceback" not in (home / "server.log").read_text()
