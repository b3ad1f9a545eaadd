"""The diagnosis that `leafwatch camera` sends along, for where its photo cannot be had."""

from datetime import timedelta

import pytest

from greenhouse.errors import LeafwatchError
from greenhouse.leaves.leaf_health import latest_readable_frame, leaf_health
from greenhouse.photos.pictures import list_pictures
from greenhouse.review.separating import ask_second_opinion
from tests.support.greenhouse import START
from tests.support.rig import stamp

SENT = {
    "timestamp": stamp(START),
    "filename": "a.jpg",
    "predicted_condition": "Early_blight",
    "outcome": "confident",
    "crop": "tomato",
    "label": "early_blight",
    "confidence": 0.91,
    "lesion_percent": 7.5,
    "measurable": True,
    "model": "on-the-pi",
}


def synced(live, database, **changes):
    database.push("leaf_conditions", SENT | changes, START)
    live.recorder.sync()
    (frame,) = list_pictures(live.store, "frame")
    return frame


def test_it_is_trended_until_our_own_replaces_it(live, database, storage, corpus):
    frame = synced(live, database)
    health = leaf_health(live.store, START, START + timedelta(1), START.tzinfo)
    assert (health.confidence[0].median, health.lesion[0].median) == (0.91, 7.5)
    assert latest_readable_frame(live.store) == frame
    with pytest.raises(LeafwatchError):
        ask_second_opinion(live.store, frame.id)

    storage.put("photos/a.jpg", corpus.jpegs(1)[0])
    live.recorder.sync()
    assert synced(live, database).diagnosis.model not in (None, "on-the-pi")


@pytest.mark.parametrize(
    "changes",
    [{"confidence": 91}, {"confidence": "high"}, {"outcome": "fine"}, {"label": None}, {"crop": [1]}],
)
def test_figures_that_make_no_sense_are_no_diagnosis(live, database, changes):
    frame = synced(live, database, **changes)
    assert (frame.diagnosis, frame.rig_label) == (None, "Early_blight")


def test_an_impossible_lesion_share_is_left_out(live, database):
    assert synced(live, database, lesion_percent=140).diagnosis.lesion_percent is None
