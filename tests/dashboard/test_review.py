from datetime import UTC, timedelta

import pytest

from dashboard.case_file import case_file
from dashboard.context import installation
from dashboard.widgets.review.keys import letters_for
from greenhouse.config.settings import Settings
from greenhouse.judging.rejudging import choose_policy
from greenhouse.leaves.leaf_health import leaf_health
from greenhouse.photos.decisions import Finding
from greenhouse.review.deciding import Reviewer
from greenhouse.review.queue import decided_cases, get_case, waiting_cases, waiting_ids
from greenhouse.times import utc_now
from inference import card_for, shipped_crops, shipped_head
from inference.results import Guess
from tests.dashboard.reading import unescaped, words
from tests.support.cases import (
    DOUBT_ALL,
    NOON,
    add_frame,
    doubtful_uploads,
    leaves,
    sampled_key,
    sure,
    unsure,
)


@pytest.fixture
def plants(corpus):
    return leaves(corpus, 6)


def press(page, label):
    button = next(button for button in page.button if unescaped(button.label).startswith(label))
    assert not button.click().run().exception
    return page


def fill(page, label, text):
    next(field for field in page.text_input if field.label.startswith(label)).set_value(text)


def test_an_empty_queue_says_what_will_come(greenhouse, show):
    greenhouse.record([{}])
    assert "Nothing is waiting" in words(show("review"))
    assert "Nothing has been decided" in words(show("review", cases="Decided"))
    assert "names no case" in words(show("review", case="nonsense"))


def test_a_spot_check_hides_the_guess_until_it_is_decided(store, plants, show):
    frame = add_frame(store, plants[0], key=sampled_key(), **sure("target_spot"))
    page = show("review")
    assert "spot check" in words(page)
    assert "target spot" not in case_file(store, frame.case_id, Settings()).lower()
    assert "best guesses" not in case_file(store, frame.case_id, Settings())
    assert "target" not in words(page).lower()
    assert not any("%" in button.label for button in page.button)
    assert "The model had said target spot" in words(press(page, "Healthy"))


def test_a_case_shows_the_climate_before_it_and_a_frame_can_be_split_off(greenhouse, store, plants, show):
    greenhouse.wait(hours=-4)
    greenhouse.record([{"temperature": 20}, {"temperature": 22}])
    for hour in (1, 2):
        add_frame(store, plants[0], hour, start=greenhouse.now, **unsure("leaf_mold"))
    page = show("review")
    assert "21.0 °C on average, 20.0 °C to 22.0 °C" in words(page)
    assert "2 cases waiting" in words(press(page, "Split off"))


@pytest.mark.parametrize(("probability", "invited"), [(0.01, False), (0.6, True)])
def test_only_a_plausible_guess_is_offered_for_confirming(store, plants, show, probability, invited):
    add_frame(store, plants[0], top=(Guess("late_blight", probability),), **unsure("late_blight"))
    (first,) = (button for button in show("review").button if "%" in button.label)
    assert (first.label.startswith("Confirm"), first.proto.type == "primary") == (invited, invited)


def test_a_case_shows_its_number_and_an_undo_keeps_the_advice_for_the_next_try(store, plants, show):
    frame = add_frame(store, plants[0], **unsure("leaf_mold"))
    Reviewer(store, "Ana").decide([get_case(store, frame.case_id)], Finding("lab", advice="Bag it."))
    page = show("review", cases="Decided")
    next(button for button in page.button if str(button.key).startswith("undo-")).click().run()
    page.segmented_control[0].set_value("One by one").run()
    assert f"Case {frame.case_id} · " in words(page)
    assert press(page, "Advice, lab").text_area[0].value == "Bag it."


def test_several_cases_take_one_decision_and_one_undo(greenhouse, store, corpus, show):
    greenhouse.record([{}])
    doubtful_uploads(store, corpus, 3)
    page = show("review", cases="Several")
    assert "No case is ticked" in words(press(page, "Save"))
    press(page, "Tick all").checkbox[0].uncheck()
    fill(page, "Class", "blight")
    assert "could be early blight or late blight" in words(press(page, "Save"))
    fill(page, "Class", "early")
    press(page, "Save")
    assert [case.decision.finding.label for case in decided_cases(store)] == ["early_blight"] * 2
    press(page, "Undo")
    assert len(waiting_ids(store)) == 3


def test_the_demos_cases_and_real_ones_share_the_queue_and_real_decisions_last(
    greenhouse, store, corpus, plants, show
):
    (upload,) = doubtful_uploads(store, corpus, 1)
    demo = installation().view().store
    choose_policy(demo, "tomato", DOUBT_ALL)
    add_frame(demo, plants[1], **unsure("leaf_mold"))
    page = show("review")
    assert "2 cases waiting" in words(page)
    press(press(page, "Healthy"), "Unusable")
    assert [case.decision.finding.kind for case in decided_cases(demo)] == ["unusable"]
    greenhouse.record([{}])
    assert upload.file in words(show("review", cases="Decided"))
    assert [case.decision.finding.label for case in decided_cases(store)] == ["healthy"]


def test_the_grower_is_told_when_nobody_is_looking_and_then_gets_the_answer(greenhouse, store, corpus, show):
    greenhouse.record([{}])
    (upload,) = doubtful_uploads(store, corpus, 1)
    assert "Nobody has decided a case here yet" in words(press(show("diagnose"), "Open"))
    Reviewer(store, "Ana").decide(waiting_cases(store), Finding(label="leaf_mold", advice="Open the vents."))
    diagnose = words(press(show("diagnose"), "Open"))
    assert "needs an agronomist" not in diagnose
    assert card_for("tomato", "leaf_mold").cause in diagnose
    for shown in (diagnose, words(show("overview"))):
        assert all(phrase in shown for phrase in ("Leaf mold", "Open the vents.", "Decided by Ana"))
    assert get_case(store, upload.case_id).diagnosis == upload.diagnosis


def test_a_second_opinion_can_be_asked_of_a_frame(store, plants, show):
    add_frame(store, plants[0], -1, start=utc_now(), key="frame", **sure("healthy"))
    press(show("leaf_health"), "Ask for a second opinion")
    assert [case.cause for case in waiting_cases(store)] == ["asked"]


def test_trends_use_the_decision_and_leave_out_what_was_unusable(store, plants):
    frames = [add_frame(store, plant, hour, **unsure("healthy")) for hour, plant in enumerate(plants[:3])]
    for frame, finding in zip(frames, (Finding(label="leaf_mold"), Finding("unusable")), strict=False):
        Reviewer(store, "Ana").decide([get_case(store, frame.case_id)], finding)
    health = leaf_health(store, NOON, NOON + timedelta(days=1), UTC)
    assert health.verdicts == {NOON.date(): {"leaf_mold": 1, None: 1}}
    assert (health.left_out, [frame.id for frame in health.flagged]) == (1, [frames[2].id])


@pytest.mark.parametrize("crop", shipped_crops())
def test_every_class_has_a_key_of_its_own_which_a_new_class_does_not_move(crop):
    labels = sorted(shipped_head(crop).labels)
    letters = letters_for(labels)
    assert len(set(letters.values())) == len(labels)
    assert letters.items() <= letters_for([*labels, "boron_deficiency"]).items()
