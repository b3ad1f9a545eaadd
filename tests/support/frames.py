"""Stored diagnoses that say what a test needs, with no photo and no model."""

from greenhouse.photos.decisions import Finding
from greenhouse.review.deciding import Reviewer
from greenhouse.review.queue import get_case
from greenhouse.store.review_schema import case_pictures, cases
from greenhouse.store.schema import diagnoses, pictures
from greenhouse.times import to_seconds


def write_frame(
    store, time, label="healthy", *, lesions=0.0, brown=None, outcome="confident", lit=True, **picture
):
    row = {
        "kind": "frame",
        "device": "camera",
        "key": str(time),
        "file": "leaf.jpg",
        "rig_brown_percent": brown,
    }
    found = {
        "outcome": outcome if lit else "no_leaf",
        "label": label,
        "lesion_percent": lesions,
        "confidence": 0.9,
    }
    with store.write() as connection:
        added = pictures.insert().values(row | picture | {"time": to_seconds(time)})
        picture_id = connection.scalar(added.returning(pictures.c.id))
        connection.execute(
            diagnoses.insert().values(
                **found, picture_id=picture_id, crop="tomato", reasons=[], measurable=lit, too_dark=not lit
            )
        )
    return picture_id


def open_case(store, picture_ids, *, urgent=False):
    lead = {"reference_id": picture_ids[0], "lead_id": picture_ids[0]}
    with store.write() as connection:
        added = cases.insert().values(**lead, device="camera", crop="tomato", cause="unsure", urgent=urgent)
        case_id = connection.scalar(added.returning(cases.c.id))
        connection.execute(
            case_pictures.insert(),
            [{"picture_id": each, "case_id": case_id, "claim": 2} for each in picture_ids],
        )
    return case_id


def decide(store, case_id, time, label, advice=None):
    """Returns a function that undoes it."""
    reviewer = Reviewer(store, "Ana", lambda: time)
    (receipt,) = reviewer.decide([get_case(store, case_id)], Finding(label=label, advice=advice))
    return lambda: reviewer.undo(receipt.decision)
