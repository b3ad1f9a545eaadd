from dataclasses import replace

import pytest
from PIL import Image, ImageEnhance

from greenhouse.judging.examination import attach, examine
from greenhouse.judging.rejudging import choose_policy
from greenhouse.judging.uploads import save_upload
from greenhouse.photos.decisions import Finding
from greenhouse.photos.pictures import get_picture
from greenhouse.review.camera_setup import TOO_DARK, setup_notices
from greenhouse.review.claims import SAMPLE_ONE_IN, is_sampled
from greenhouse.review.queue import extent, get_case, waiting_cases, waiting_ids
from greenhouse.review.separating import ask_second_opinion
from tests.support.cases import DOUBT_ALL, TRUST_ALL, add_frame, sampled_key, sure, unsure
from tests.support.scenes import retaken, with_lesion

NIGHT = Image.new("RGB", (640, 480), (6, 6, 6))


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
def test_a_steady_month_is_few_cases_and_a_new_lesion_is_never_folded_in(store, doubting, plants, order):
    plant, spotted = plants[0], with_lesion(plants[0], 1)
    days = list(range(30))[::order]
    case_of = {
        day: add_frame(store, retaken(spotted if day >= 20 else plant, day), 24 * day).case_id for day in days
    }
    before, after = ({case_of[day] for day in span} - {None} for span in (range(20), range(20, 30)))
    assert before
    assert after
    assert not before & after
    assert set(waiting_ids(store)) == before | after
    assert len(before | after) <= 4


def test_a_lesion_that_fades_in_slowly_still_opens_a_case(store, doubting, plants):
    spotted = with_lesion(plants[1], 2)
    frames = [add_frame(store, Image.blend(plants[1], spotted, step / 10), step) for step in range(11)]
    assert frames[0].case_id == frames[1].case_id != frames[-1].case_id


def test_frames_that_continue_a_decided_case_do_not_reopen_it(store, doubting, plants, ana):
    first = add_frame(store, plants[0])
    ana.decide(waiting_cases(store), Finding(label="leaf_mold"))
    later = add_frame(store, ImageEnhance.Brightness(plants[0]).enhance(0.85), 24)
    assert (later.case_id, later.settled_label, waiting_ids(store)) == (first.case_id, "leaf_mold", [])
    assert add_frame(store, with_lesion(plants[0], 1), 25).waiting
    assert extent(store, first.case_id).count == 2


def test_cameras_and_uploads_share_no_case(store, doubting, plants):
    add_frame(store, plants[0], camera="east")
    add_frame(store, plants[0], camera="west")
    save_upload(store, plants[0], "a.jpg", "tomato")
    save_upload(store, ImageEnhance.Brightness(plants[0]).enhance(0.95), "b.jpg", "tomato")
    assert len(waiting_ids(store)) == 4


def test_unusable_frames_stay_out_and_raise_one_notice_after_a_day(store, doubting, plants):
    for hour in (0, 4, 8):
        add_frame(store, NIGHT, hour)
    assert setup_notices(store) == []
    for hour in (16, 23):
        add_frame(store, NIGHT, hour)
    add_frame(store, plants[0], 22, camera="working", **sure("healthy"))
    assert waiting_ids(store) == []
    assert [(notice.device, notice.message) for notice in setup_notices(store)] == [("camera", TOO_DARK)]
    add_frame(store, plants[0], 24)
    assert setup_notices(store) == []


def test_only_the_first_sighting_of_an_urgent_disease_waits_and_it_comes_first(store, plants, ana):
    first = add_frame(store, plants[0], 0, **sure("late_blight"))
    assert not add_frame(store, plants[1], 1, **sure("late_blight")).waiting
    assert not add_frame(store, plants[2], 2, **sure("leaf_mold")).waiting
    doubt = add_frame(store, plants[3], 3, **unsure("leaf_mold"))
    assert [(case.id, case.urgent) for case in waiting_cases(store)] == [
        (first.case_id, True),
        (doubt.case_id, False),
    ]
    ana.decide([get_case(store, first.case_id)], Finding(label="late_blight"))
    assert not add_frame(store, plants[4], 4, **sure("late_blight")).waiting
    assert add_frame(store, plants[5], 24 * 20, **sure("late_blight")).waiting


def test_a_false_alarm_does_not_silence_the_next_sighting(store, plants, ana):
    add_frame(store, plants[0], 0, **sure("late_blight"))
    ana.decide(waiting_cases(store), Finding(label="healthy"))
    assert not add_frame(store, plants[0], 1, **sure("late_blight")).waiting
    assert add_frame(store, plants[1], 2, **sure("late_blight")).waiting


def test_a_small_share_of_confident_frames_is_checked_blind(store, plants):
    share = sum(is_sampled("camera", str(key)) for key in range(20_000)) / 20_000
    assert share == pytest.approx(1 / SAMPLE_ONE_IN, rel=0.2)
    add_frame(store, plants[0], key=sampled_key(), **sure("leaf_mold"))
    (case,) = waiting_cases(store)
    assert case.blind


def test_the_queue_follows_the_threshold_and_decided_pictures_keep_their_answer(store, plants, ana):
    choose_policy(store, "tomato", DOUBT_ALL)
    decided, asked, *rest = (add_frame(store, plant, hour) for hour, plant in enumerate(plants[:4]))
    ana.decide([get_case(store, decided.case_id)], Finding(label="healthy"))
    ask_second_opinion(store, asked.id)

    assert choose_policy(store, "tomato", TRUST_ALL) == 3
    assert {case.cause for case in waiting_cases(store)} <= {"asked", "sighting"}
    assert asked.case_id in waiting_ids(store)
    assert get_picture(store, decided.id).diagnosis == decided.diagnosis

    choose_policy(store, "tomato", DOUBT_ALL)
    assert set(waiting_ids(store)) == {picture.case_id for picture in (asked, *rest)}


def test_examining_a_decided_picture_again_keeps_its_answer(store, doubting, plants, ana):
    frame = add_frame(store, plants[0])
    ana.decide(waiting_cases(store), Finding(label="healthy"))
    again = examine(store, plants[0], "tomato")
    with store.write() as connection:
        attach(connection, frame.id, replace(again, diagnosis=replace(again.diagnosis, label="other")))
    assert get_picture(store, frame.id).diagnosis == frame.diagnosis
