"""Strangers in the public demo."""

from datetime import timedelta

import pytest

from dashboard.context import installation
from dashboard.shell import PAGES
from data_sources.simulation.leaves import draw_leaf
from greenhouse.access import sandboxes
from greenhouse.access.sandboxes import Sandboxes
from greenhouse.alerting.checking import check_alerts
from greenhouse.alerting.records import acknowledge, open_alerts, read_alerts
from greenhouse.config.settings import update_settings
from greenhouse.errors import LeafwatchError
from greenhouse.judging.rejudging import choose_policy
from greenhouse.judging.uploads import save_upload
from greenhouse.photos.decisions import Finding
from greenhouse.photos.pictures import list_pictures
from greenhouse.readings.diary import add_entry, entries
from greenhouse.review.deciding import Reviewer
from greenhouse.review.queue import decided_cases, get_case, pictures_of, waiting_ids
from greenhouse.review.separating import ask_second_opinion
from greenhouse.service.admission import Caller
from greenhouse.times import utc_now
from tests.dashboard.reading import words
from tests.support.cases import DOUBT_ALL, add_frame, unsure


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


def test_a_visitors_queue_goes_on_after_they_have_decided_and_split(store):
    def frame(leaf, hours):
        return add_frame(store, draw_leaf(leaf, 10).photo, hours, **unsure("early_blight"))

    boxes = Sandboxes()
    mine = boxes.of("a", store).demo
    first, second = frame(1, 0), frame(1, 1)
    visitor = Reviewer(mine, "Visitor")
    split = visitor.split(second.id)
    visitor.decide([get_case(mine, first.case_id)], Finding("lab"))
    joined, new = frame(1, 2), frame(2, 3)
    mine.catch_up()
    assert waiting_ids(mine) == [new.case_id, split]
    held = {case: [p.id for p in pictures_of(mine, case)] for case in (first.case_id, split, new.case_id)}
    assert held == {first.case_id: [joined.id, first.id], split: [second.id], new.case_id: [new.id]}
    assert [case.id for case in decided_cases(mine)] == [first.case_id]
    boxes.close()


def test_a_visitors_alerts_open_and_clear_after_they_have_set_one_aside(greenhouse, store):
    boxes = Sandboxes()
    mine = boxes.of("a", store).demo
    greenhouse.wait(hours=-3)
    greenhouse.record([{"temperature": 45}] * 20)
    check_alerts(store, greenhouse.settings, greenhouse.now)
    heat = next(alert for alert in open_alerts(mine) if alert.sensor == "temperature")
    acknowledge(mine, heat.id, utc_now())
    greenhouse.record([{"humidity": 10}] * 30)
    check_alerts(store, greenhouse.settings, greenhouse.now)
    assert open_alerts(mine) != open_alerts(store)
    mine.catch_up()
    assert open_alerts(mine) == open_alerts(store)
    assert "humidity" in {alert.sensor for alert in open_alerts(mine)}
    with mine.read() as connection:
        (over,) = (alert for alert in read_alerts(connection) if alert.id == heat.id)
    assert over.cleared
    assert over.acknowledged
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
