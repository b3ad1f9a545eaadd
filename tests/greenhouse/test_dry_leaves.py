"""Leaves that the plant gate does not know, and their own crop's head does."""

from dataclasses import replace

import pytest

from greenhouse.judging.examination import attach, examine
from greenhouse.judging.rejudging import rejudge
from greenhouse.photos.heads import adopt_head
from greenhouse.photos.pictures import get_picture
from greenhouse.store.schema import pictures
from inference import observe, shipped_head


@pytest.fixture(scope="module")
def dry_leaf(corpus):
    paths = corpus.paths(crop="mango", label="die_back", split="train")
    return next(path for path in paths if not (seen := observe(path)).has_leaf and not seen.flaws)


def film(store, photo):
    examination = examine(store, photo, "mango")
    with store.write() as connection:
        added = pictures.insert().values(kind="frame", device="camera", key="1", time=1, file="leaf.jpg")
        picture_id = connection.scalar(added.returning(pictures.c.id))
        attach(connection, picture_id, examination)
    return picture_id


def standing(store, picture_id):
    frame = get_picture(store, picture_id)
    return frame.diagnosis.label, frame.measurable, frame.case_id is not None


def use(store, head):
    with store.write() as connection:
        adopt_head(connection, head, "learned", "{}")
    rejudge(store, "mango")


def test_a_frame_that_gets_an_answer_counts_and_is_filed(store, dry_leaf):
    assert standing(store, film(store, dry_leaf)) == ("die_back", True, True)


def test_a_new_head_decides_again_whether_it_counts(store, dry_leaf):
    stranger = replace(shipped_head("mango"), least_nearness=2.0)
    use(store, stranger)
    picture_id = film(store, dry_leaf)
    assert standing(store, picture_id) == (None, False, False)
    use(store, shipped_head("mango"))
    assert standing(store, picture_id) == ("die_back", True, True)
    use(store, stranger)
    assert standing(store, picture_id)[:2] == (None, False)
