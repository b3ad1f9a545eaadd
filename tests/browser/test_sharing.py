"""Signing in and the public demo, through the real server and a real browser."""

import io
import re

from playwright.sync_api import expect

from data_sources.simulation.leaves import draw_leaf
from greenhouse.judging.uploads import save_upload
from greenhouse.photos.pictures import list_pictures
from greenhouse.times import utc_now
from tests.browser.driving import PHONE, SHARE, STREAMLIT_RUN, go_to, scrolls_sideways, serving, settle
from tests.support.nginx import behind_nginx

# Markdown and HTML, to be shown as typed.
NAME = "**Ana** <b>x</b> :red[y]"


def upload(page, name):
    photo = io.BytesIO()
    draw_leaf(3, 10).photo.save(photo, "JPEG")
    file = {"name": name, "mimeType": "image/jpeg", "buffer": photo.getvalue()}
    page.locator("input[type=file]").set_input_files(file)
    shown = page.locator("[class*=st-key-answer-] img").first
    expect(shown).not_to_have_js_property("naturalWidth", 0)
    return shown.evaluate("image => image.src")


def fill_in(page, button, **fields):
    for label, text in fields.items():
        page.get_by_label(label).fill(text)
    page.get_by_role("button", name=button).click()


def test_a_phone_signs_in_and_uploads_over_https_behind_nginx(rig, leafwatch, home, store, visit, tmp_path):
    rig.report(utc_now())
    leafwatch("connect", rig.database.url)
    with serving(home, STREAMLIT_RUN) as inner, behind_nginx(inner, tmp_path / "nginx") as url:
        page = visit(f"{url}/diagnose?crop=Rice", PHONE, ignore_https_errors=True)
        expect(page.get_by_text("came through a proxy")).to_be_visible()

        password = leafwatch("user", "add", NAME, "--role", "grower").stdout.strip()
        page.reload()
        fill_in(page, "Sign in", Name=NAME.upper(), Password="not the password")
        expect(page.get_by_role("alert")).to_contain_text("do not match")
        fill_in(page, "Sign in", Password=password)
        settle(page, "Diagnose")
        assert page.url == f"{url}/diagnose?crop=Rice"
        expect(page.locator(".st-key-signed_in")).to_contain_text(f"Signed in as {NAME}, grower")
        (cookie,) = (each for each in page.context.cookies() if each["name"] == "leafwatch")
        assert (cookie["httpOnly"], cookie["secure"], cookie["sameSite"]) == (True, True, "Lax")
        assert page.evaluate("'mediaDevices' in navigator")

        photo = upload(page, "mine.jpg")
        assert [picture.file for picture in list_pictures(store, "upload")] == ["mine.jpg"]
        assert not scrolls_sideways(page)
        expect(page.locator(".st-key-tab_bar")).to_be_visible()
        stranger = visit(url, ignore_https_errors=True)
        assert stranger.goto(photo).status == 401

        leafwatch("user", "role", NAME, "admin")
        expect(page.locator(".st-key-signed_in")).to_contain_text("admin")
        other_tab = page.context.new_page()
        other_tab.goto(f"{url}/settings?section=People")
        settle(other_tab, "Settings")
        other_tab.get_by_role("button", name="Sign out").click()
        for tab in (other_tab, page):
            expect(tab.get_by_role("heading", name="Sign in")).to_be_visible()
    assert "Traceback" not in (home / "server.log").read_text()


def test_the_public_demo_keeps_visitors_apart_until_the_owner_claims_it(home, store, visit):
    save_upload(store, draw_leaf(1, 10).photo, "owners.jpg", "tomato")
    with serving(home, SHARE) as url:
        first = visit(f"{url}/diagnose")
        settle(first, "Diagnose")
        photo = upload(first, "first.jpg")
        second = visit(f"{url}/diagnose")
        settle(second, "Diagnose")
        expect(second.get_by_text("Demo greenhouse")).to_be_visible()
        expect(second.get_by_text(re.compile("first.jpg|owners.jpg"))).to_have_count(0)
        assert second.evaluate("photo => fetch(photo).then(answer => answer.status)", photo) == 404
        assert [picture.file for picture in list_pictures(store, "upload")] == ["owners.jpg"]

        second.get_by_role("link", name="Create the first admin").click()
        fill_in(second, "Create", Code="a guess", Name="Ana", Password="tomatoes in rows")
        expect(second.get_by_role("alert")).to_contain_text("not the code")
        (code,) = re.findall(r"and enter (\S+)", (home / "server.log").read_text("utf-8"))
        fill_in(second, "Create", Code=code, Password="tomatoes in rows")
        settle(second, "Overview")
        go_to(second, "Diagnose")
        expect(second.get_by_text("owners.jpg")).to_be_visible()
        expect(first.get_by_role("heading", name="Sign in")).to_be_visible()
    assert "Traceback" not in (home / "server.log").read_text("utf-8")
