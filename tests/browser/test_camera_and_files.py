"""From a video file, through the camera, the fake database and the recorder, to Chromium."""

import csv
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from greenhouse.times import utc_now
from tests.browser.driving import PHONE, scrolls_sideways, serving, settle
from tests.support.camera import running_camera
from tests.support.videos import write_video


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).locator("visible=true").click()
    return download.value.path().read_text("utf-8-sig").splitlines()


def test_a_cameras_figures_reach_leaf_health_without_any_photo(
    database, corpus, leafwatch, home, tmp_path, visit
):
    video = write_video(tmp_path / "leaves.avi", corpus.jpegs(3, setting="lab"))
    with running_camera(database, video, tmp_path / "pi", utc_now() - timedelta(days=2, hours=1)) as camera:
        camera.run(0, 24 * 60, 24 * 60)
    written = [record for _, record in sorted(database.get("leaf_conditions").items())]
    leafwatch("connect", database.url)
    leafwatch("sync")

    with serving(home) as url:
        page = visit(f"{url}/leaf-health")
        settle(page, "Leaf health")
        for key, series, field in (
            ("severity", "Lesion share", "lesion_percent"),
            ("confidence", "Confidence", "confidence"),
        ):
            expect(page.locator(f".st-key-{key} .barlayer .point")).to_have_count(3)
            page.locator(f".st-key-save-{key}").get_by_role("button").click()
            rows = csv.DictReader(downloaded(page, "CSV with 23.5"))
            drawn = [float(row["value"]) for row in rows if row["series"] == series]
            assert drawn == pytest.approx([record[field] for record in written])
            page.keyboard.press("Escape")
            expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()

        phone = visit(f"{url}/files", PHONE)
        settle(phone, "Files")
        log = {"name": "log.csv", "mimeType": "text/csv", "buffer": b"time,temp\n2026-06-13 08:00,-2.5"}
        phone.locator("input[type=file]").set_input_files(log)
        phone.get_by_role("button", name="Import").click()
        expect(phone.get_by_role("button", name="Undo")).to_be_visible()
        assert not scrolls_sideways(phone)
        phone.get_by_role("tab", name="Export").click()
        assert downloaded(phone, "CSV with 23,5")[1].endswith(";temperature;-2,5;2026-06-13 08:00:00")
    assert "Traceback" not in (home / "server.log").read_text()
