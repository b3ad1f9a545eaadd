"""Roles hold where the action happens, and a visitor's actions stay with the visitor."""

import pytest
from streamlit.testing.v1 import AppTest

from dashboard import shell
from dashboard.context import close_installations
from dashboard.shell import PAGES
from data_sources.simulation.leaves import draw_leaf
from greenhouse.access.accounts import list_people, remove_person
from greenhouse.access.roles import OWNER
from greenhouse.access.sign_ins import sign_in
from greenhouse.config.settings import update_settings
from greenhouse.files.ledger import list_imports
from greenhouse.judging.uploads import save_upload
from greenhouse.notifying.recipients import add_recipient
from greenhouse.photos.heads import policy_for
from greenhouse.readings.diary import entries
from greenhouse.review.queue import decided_cases
from greenhouse.review.separating import ask_second_opinion
from greenhouse.service.admission import Caller
from greenhouse.times import from_seconds, utc_now
from inference import shipped_head
from tests.dashboard.reading import unescaped, words
from tests.support.inboxes import Webhook

TABLE = b"time,temperature\n2026-06-01T10:00:00Z,21\n2026-06-01T10:10:00Z,22\n"


@pytest.fixture(autouse=True)
def _recorded(greenhouse):
    greenhouse.record([{}])


@pytest.fixture
def nothing_hidden(monkeypatch):
    """Pages offer everything, as one that was drawn before a change of role does."""
    monkeypatch.setattr(shell, "admitted", lambda: OWNER)


@pytest.fixture
def _waiting_case(store):
    ask_second_opinion(store, save_upload(store, draw_leaf(1, 10).photo, "leaf.jpg", "tomato").id)


def field(elements, label):
    return next(element for element in elements if element.label.startswith(label))


def press(page, label):
    """Gives what the page then says."""
    assert not field(page.button, label).click().run().exception
    return words(page) + "".join(unescaped(toast.value) for toast in page.toast)


@pytest.mark.usefixtures("nothing_hidden")
def test_only_an_admin_changes_anything_in_the_settings(show, member, home, store, database):
    ben = member("Ben", "agronomist")
    with Webhook() as hook:
        add_recipient(home, "growers", hook.address)
        before = {path: path.read_text() for path in home.glob("*.toml")}
        for section, button in [
            *((section, "Save") for section in ("General", "Devices", "Targets", "Water", "Notifications")),
            *(("Notifications", button) for button in ("Send a test", "Remove", "Add")),
            *(("People", button) for button in ("Add this person", "Remove this person")),
        ]:
            page = show("settings", ben, section=section)
            assert "Only an admin" not in words(page)
            assert "Only an admin" in press(page, button), section
        assert hook.titles == []
    page = show("connect", ben)
    field(page.text_input, "Database address").set_value(database.url)
    assert "Only an admin" in press(page, "Look at")
    assert {path: path.read_text() for path in home.glob("*.toml")} == before
    assert len(list_people(store)) == 1


@pytest.mark.usefixtures("nothing_hidden")
def test_only_an_admin_imports_or_takes_an_import_back(show, member, store, leafwatch, tmp_path):
    (tmp_path / "log.csv").write_bytes(TABLE)
    leafwatch("import", tmp_path / "log.csv")
    ben = member("Ben", "agronomist")
    assert "Only an admin" in press(show("files", ben), "Remove it")
    page = show("files", ben)
    page.file_uploader[0].upload("more.csv", TABLE.replace(b"06-01", b"06-02"), "text/csv").run()
    assert "Only an admin" in press(page, "Import")
    assert len(list_imports(store)) == 1


@pytest.mark.usefixtures("nothing_hidden", "_waiting_case")
def test_an_agronomist_decides_and_learns_under_their_own_name_and_a_grower_cannot(show, member, store):
    ana, ben = member("Ana", "grower"), member("Ben", "agronomist")
    assert "Only an agronomist" in press(show("review", ana), "Healthy")
    assert decided_cases(store) == []
    press(show("review", ben, reviewer="Someone else"), "Healthy")
    page = show("review", ana, cases="Decided")
    next(each for each in page.button if str(each.key).startswith("undo-")).click().run()
    assert "Only an agronomist" in words(page)
    assert [case.decision.who for case in decided_cases(store)] == ["Ben"]

    assert "Only an agronomist" in press(show("model", ana), "Learn from")
    page = show("model", ben)
    assert "decide more under Review" in press(page, "Learn from")
    field(page.slider, "To say").set_value(100).run()
    assert "Only an admin" in press(page, "Save")
    assert policy_for(store, "tomato") == shipped_head("tomato").policy


@pytest.mark.usefixtures("_waiting_case")
def test_a_grower_is_offered_only_what_they_may_do_and_told_why(show, member):
    ana = member("Ana", "grower")
    for name, buttons in {
        "review": {"Show outlines", "Next case"},
        "settings": {"Change my password"},
        "connect": set(),
    }.items():
        page = show(name, ana)
        assert {button.label for button in page.button} - {"Sign out"} == buttons
        assert "ask an admin if you need another role" in words(page)


def test_a_tab_that_is_still_open_can_do_nothing_for_a_removed_person(show, member, store):
    member("Ben", "admin")
    page = show("overview", member("Ana", "grower"))
    press(page, "Watered")
    remove_person(store, "Ana")
    assert "not signed in" in press(page, "Fed")
    assert not page.metric
    assert [entry.care for entry in entries(store, from_seconds(0), utc_now().replace(year=2100))] == [
        "watered"
    ]


def test_the_owner_adds_people_and_each_changes_their_own_password(show, store, home):
    page = show("settings", section="People")
    field(page.text_input, "Name").set_value("Ana")
    assert "8 to 200 characters" in press(page, "Add me")
    field(page.text_input, "Password").set_value("a good password")
    assert "not signed in" in press(page, "Add me")

    page = show("settings", Caller(sign_in(store, "Ana", "a good password", utc_now())), section="People")
    assert "last admin" in press(page, "Remove this person")
    field(page.text_input, "Name").set_value("Ben")
    press(page, "Add this person")
    made = page.code[0].value
    assert "They also need an address" in words(page)
    assert not page.run().code
    update_settings(home, notifications={"public_url": "https://192.0.2.7/"})
    field(page.text_input, "Name").set_value("Cy")
    assert "They sign in at ` https://192.0.2.7/" in press(page, "Add this person")

    page = show("settings", Caller(sign_in(store, "Ben", made, utc_now())))
    for label, text in {
        "Current": made,
        "New password": "all my own",
        "New password again": "all my own",
    }.items():
        field(page.text_input, label).set_value(text)
    assert "Signed in as Ben, grower" in press(page, "Change my password")
    assert [toast.value for toast in page.toast] == ["Your password is changed\\."]
    assert sign_in(store, "Ben", "all my own", utc_now())


def without_the_gate():
    from dashboard.shell import main

    main()


def test_a_launcher_that_leaves_out_the_gate_shows_nothing():
    page = AppTest.from_function(without_the_gate, default_timeout=90).run()
    close_installations()
    assert unescaped(page.error[0].value).startswith("This server runs without Leafwatch's sign-in")
    assert not page.metric
    for entry in PAGES:
        alone = AppTest.from_file(entry.file, default_timeout=90).run()
        assert [element.type for element in alone.main.children.values()] == ["exception"], entry.name
