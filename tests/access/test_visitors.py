"""Strangers in the public demo."""

from datetime import timedelta

import pytest

from dashboard.context import installation
from dashboard.shell import PAGES
from data_sources.simulation.leaves import draw_leaf
from greenhouse.access import sandboxes
from greenhouse.access.admission import Caller
from greenhouse.access.sandboxes import Sandboxes
from greenhouse.diary import add_entry, entries
from greenhouse.errors import LeafwatchError
from greenhouse.pictures import list_pictures
from greenhouse.rejudging import choose_policy
from greenhouse.review.deciding import Reviewer
from greenhouse.review.queue import decided_cases, get_case
from greenhouse.review.records import Finding
from greenhouse.review.separating import ask_second_opinion
from greenhouse.settings import update_settings
from greenhouse.times import utc_now
from greenhouse.uploads import save_upload
from tests.dashboard.reading import words
from tests.support.cases import DOUBT_ALL, add_frame


def notes(store):
    return [entry.note for entry in entries(store, utc_now() - timedelta(1), utc_now() + timedelta(1))]


def test_what_a_visitor_writes_over_the_demo_is_theirs_alone(store):
    boxes = Sandboxes()
    one, other = (boxes.of(name, store).demo for name in "ab")
    assert notes(one) == []
    add_entry(store, "fed", utc_now(), note="the demo's")
    frame = add_frame(store, draw_leaf(1, 10).photo)
    add_entry(one, "fed", utc_now(), note="mine")
    Reviewer(one, "Visitor").decide([get_case(one, ask_second_opinion(one, frame.id))], Finding("lab"))
    assert (sorted(notes(one)), len(decided_cases(one))) == (["mine", "the demo's"], 1)
    for untouched in (other, store):
        assert (notes(untouched), decided_cases(untouched)) == (["the demo's"], [])
    with pytest.raises(LeafwatchError, match="readonly"):
        choose_policy(one, "tomato", DOUBT_ALL)
    boxes.close()


def test_sandboxes_are_few_and_are_deleted(store, monkeypatch):
    monkeypatch.setattr(sandboxes, "MOST_VISITORS", 2)
    now = 0
    boxes = Sandboxes(lambda: now)
    folders = {}
    for now, name in enumerate("abac"):  # noqa: B007
        folders[name] = boxes.of(name, store).folder
    assert [name for name in folders if folders[name].exists()] == ["a", "c"]
    boxes.close(idle_seconds=1)
    assert [name for name in folders if folders[name].exists()] == ["c"]
    boxes.close()


def test_a_visitor_sees_nothing_of_the_owners_and_changes_nothing(show, store, home, monkeypatch):
    save_upload(store, draw_leaf(1, 10).photo, "owners.jpg", "tomato")
    update_settings(home, crop="rice", temperature_unit="F")
    (home / "notifications.toml").write_text("owners = [broken")
    visitor = Caller(visitor="a")
    page = show("overview", visitor)
    for entry in PAGES:
        assert not page.switch_page(str(entry.file)).run().exception
        assert "Demo greenhouse" in words(page) or entry.name == "connect"
        for private in ("owners", "°F", str(home), "Notifications are"):
            assert private not in words(page), entry.name
        if entry.name in ("settings", "connect", "files", "model"):
            assert (len(page.button), len(page.text_input)) == (0, 0), entry.name

    page.switch_page(str(PAGES[3].file)).run().button[0].click().run()
    assert len(list_pictures(installation().sandbox("a").own)) == len(list_pictures(store)) == 1
    monkeypatch.setattr(sandboxes, "MOST_BYTES", 0)
    assert "holds no more" in words(page.button[0].click().run())
    assert len(list_pictures(installation().sandbox("a").own)) == 1
