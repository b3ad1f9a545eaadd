from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
from PIL import Image

from greenhouse.errors import LeafwatchError
from greenhouse.judging.uploads import save_upload
from greenhouse.photos.decisions import Finding
from greenhouse.photos.pictures import get_picture
from greenhouse.review.background import earlier_views, precedents
from greenhouse.review.deciding import Reviewer
from greenhouse.review.labels import completed, known_labels
from greenhouse.review.learnable import learnable_cases
from greenhouse.review.queue import extent, get_case, waiting_cases, waiting_ids
from greenhouse.review.separating import ask_second_opinion
from greenhouse.store.review_schema import decisions
from tests.support.cases import add_frame, doubtful_uploads, sampled_key, sure

pytestmark = pytest.mark.both_databases


@pytest.fixture
def case(store, corpus):
    return get_case(store, doubtful_uploads(store, corpus, 1)[0].case_id)


def record(store):
    with store.read() as connection:
        return [tuple(row) for row in connection.execute(sa.select(*decisions.c["who", "kind", "label"]))]


def test_the_second_person_is_told_and_undo_goes_back_a_step_at_a_time(store, case, ana, ben):
    (first,) = ana.decide([case], Finding(label="healthy"))
    (second,) = ben.decide([case], Finding(label="leaf_mold"))
    assert (first.replaced, second.replaced) == (None, first.decision)
    assert ben.undo(second.decision) == first.decision == get_case(store, case.id).decision
    assert ben.undo(second.decision) == first.decision
    assert ana.undo(first.decision) is None
    assert waiting_ids(store) == [case.id]
    assert record(store) == [
        ("Ana", "diagnosis", "healthy"),
        ("Ben", "diagnosis", "leaf_mold"),
        ("Ben", "undo", None),
        ("Ana", "undo", None),
    ]


def test_undoing_your_own_decision_leaves_a_later_one_standing(case, ana, ben):
    (first,) = ana.decide([case], Finding(label="healthy"))
    (second,) = ben.decide([case], Finding("lab"))
    assert ana.undo(first.decision) == second.decision


def test_of_people_deciding_at_the_same_moment_all_but_one_are_told(store, case):
    with ThreadPoolExecutor(6) as pool:
        receipts = list(
            pool.map(lambda name: Reviewer(store, name).decide([case], Finding("lab"))[0], "ABCDEF")
        )
    assert sum(receipt.replaced is None for receipt in receipts) == 1
    assert len(record(store)) == 6


def test_a_key_pressed_twice_is_one_decision(store, case, ana):
    assert ana.decide([case], Finding(label="healthy")) == ana.decide([case], Finding(label="Healthy"))
    assert len(record(store)) == 1


@pytest.mark.parametrize(
    ("typed", "label"),
    [("Tomato___Early blight", "early_blight"), ("../Sun  scald", "sun_scald"), ("Cháy lá", "cháy_lá")],
)
def test_a_class_has_one_spelling_and_can_be_chosen_afterwards(store, case, ana, typed, label):
    assert ana.decide([case], Finding(label=typed))[0].decision.finding.label == label
    assert known_labels(store, "tomato").count(label) == 1


@pytest.mark.parametrize(
    "finding",
    [
        Finding(),
        Finding(label="?!"),
        Finding(label="x" * 61),
        Finding(label="unlisted"),
        Finding(label="healthy", second_label="leaf_mold"),
        Finding("lab", advice="x" * 2001),
    ],
)
def test_a_finding_that_makes_no_sense_is_refused(store, case, ana, finding):
    with pytest.raises(LeafwatchError):
        ana.decide([case], finding)
    assert record(store) == []


def test_only_real_photos_with_one_standing_class_are_learned_from(store, corpus, plants, ana):
    cases = [get_case(store, upload.case_id) for upload in doubtful_uploads(store, corpus, 6)]
    findings = [
        Finding(label="leaf_mold"),
        Finding(label="leaf_mold", second_label="spider_mites"),
        *map(Finding, ("unusable", "another_photo", "lab")),
        Finding(label="healthy"),
    ]
    receipts = [ana.decide([case], finding)[0] for case, finding in zip(cases, findings, strict=True)]
    ana.undo(receipts[-1].decision)
    drawn = save_upload(store, plants[0].rotate(180), "Sample leaf", "tomato", drawn=True)
    ana.decide([get_case(store, drawn.case_id)], Finding(label="healthy"))
    other = add_frame(store, plants[0], **sure("early_blight"))
    sample = add_frame(store, plants[0], 1, key=sampled_key(), **sure("early_blight"))
    ana.decide([get_case(store, sample.case_id)], Finding(label="target_spot"))

    upload, spot_check = learnable_cases(store, "tomato")
    said = cases[0].diagnosis
    assert (upload.id, upload.label, upload.blind) == (cases[0].id, "leaf_mold", False)
    assert (upload.model_label, upload.model_confidence) == (said.label, said.confidence)
    assert (spot_check.picture_ids, spot_check.blind) == ((sample.id, other.id), True)
    assert (spot_check.label, spot_check.model_label) == ("target_spot", "early_blight")
    assert learnable_cases(store, "rice") == []


def test_a_split_frame_waits_alone_and_the_rest_keep_their_decision(store, doubting, plants, ana):
    first, second, third = (add_frame(store, plants[0], hour) for hour in range(3))
    alone = ana.split(first.id)
    assert (get_case(store, first.case_id).lead.id, extent(store, alone).count) == (second.id, 1)
    with pytest.raises(LeafwatchError, match="only photo"):
        ana.split(first.id)
    ana.decide([get_case(store, second.case_id)], Finding(label="healthy"))
    assert set(waiting_ids(store)) == {alone}
    assert {ana.split(third.id), alone} == set(waiting_ids(store))
    assert [get_picture(store, frame.id).settled_label for frame in (second, third)] == ["healthy", None]


def test_a_second_opinion_can_be_had_on_any_photo(store, plants, ana):
    sure_frame = add_frame(store, plants[0], **sure("healthy"))
    dark = add_frame(store, Image.new("RGB", (640, 480)), 1)
    asked = {ask_second_opinion(store, picture.id) for picture in (sure_frame, dark, dark)}
    assert {(case.id, case.cause) for case in waiting_cases(store)} == {(case, "asked") for case in asked}
    ana.decide(waiting_cases(store), Finding(label="healthy"))
    later = add_frame(store, plants[0], 2)
    assert [ask_second_opinion(store, later.id)] == waiting_ids(store)


def test_a_case_comes_with_the_view_days_earlier_and_its_closest_precedent(store, doubting, plants, ana):
    week, three_days = add_frame(store, plants[1], 0), add_frame(store, plants[2], 4 * 24 + 1)
    add_frame(store, plants[3], 4 * 24, camera="another")
    ana.decide(waiting_cases(store), Finding(label="healthy"))
    today = add_frame(store, plants[1], 7 * 24)
    assert [frame.id for frame in earlier_views(store, today)] == [three_days.id, week.id]
    assert precedents(store, get_case(store, today.case_id))[0].lead.id == week.id


def test_a_typed_start_becomes_the_one_class_that_it_fits():
    known = ["early_blight", "late_blight", "leaf_mold", "septoria_leaf_spot"]
    typed = ["Sept", "leaf", "mold", "Sun scald"]
    assert [completed(text, known) for text in typed] == [known[3], known[2], known[2], "Sun scald"]
    with pytest.raises(LeafwatchError, match="early blight or late blight"):
        completed("blight", known)
