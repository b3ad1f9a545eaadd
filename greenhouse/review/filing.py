"""Puts each picture into a case. Confident ones too, so that a new threshold need not look at photos."""

from functools import cache
from typing import Any

import sqlalchemy as sa

from greenhouse.photos.storing import read_photo
from greenhouse.review.claims import FACTS, Claim, claim_of, refresh_case
from greenhouse.review.sameness import miniature, same_view
from greenhouse.store.review_schema import case_pictures, cases
from greenhouse.store.schema import pictures
from greenhouse.store.statements import upsert

# A plant returns to its poses and the day to its lights, so more than the last case is tried.
CASES_TRIED = 6
NEARBY_SECONDS = 4 * 86400


def file_picture(connection: sa.Connection, picture_id: int) -> None:
    """For a picture that has just been diagnosed. Frames may come in any order."""
    picture = facts_of(connection, picture_id)
    if picture.case_id is not None:
        renew_claims(connection, [picture])
    elif picture.kind == "upload" or picture.measurable:
        case_id = _continued_case(connection, picture) or open_case(connection, picture)
        place(connection, picture_id, case_id, claim_of(connection, picture, case_id))


def is_decided(picture_id: Any) -> sa.Exists:
    """A condition on a picture's id, which may be a column."""
    filed = case_pictures.alias()
    return sa.exists().where(
        filed.c.picture_id == picture_id, filed.c.case_id == cases.c.id, cases.c.decision_id.is_not(None)
    )


def facts_of(connection: sa.Connection, picture_id: int) -> Any:
    return connection.execute(FACTS.where(pictures.c.id == picture_id)).first()


def open_case(connection: sa.Connection, picture: Any) -> int:
    added = cases.insert().values(
        device=picture.device, crop=picture.crop, reference_id=picture.id, lead_id=picture.id
    )
    case_id: int = connection.execute(added.returning(cases.c.id)).scalar_one()
    return case_id


def place(connection: sa.Connection, picture_id: int, case_id: int, claim: Claim) -> None:
    upsert(connection, case_pictures, picture_id=picture_id, case_id=case_id, claim=int(claim))
    refresh_case(connection, case_id)


def renew_claims(connection: sa.Connection, judged: list[Any]) -> None:
    """For filed pictures, as rows of FACTS, whose diagnosis has changed."""
    for picture in judged:
        if picture.claim < Claim.SPLIT:
            claim = claim_of(connection, picture, picture.case_id)
            if claim != picture.claim:
                place(connection, picture.id, picture.case_id, claim)


def _continued_case(connection: sa.Connection, frame: Any) -> int | None:
    """A frame is held against a case's reference, never its latest frame, so slow change adds up."""
    if frame.kind != "frame":
        return None
    nearby = (
        sa.select(cases.c.id, cases.c.reference_id)
        .select_from(pictures.join(case_pictures).join(cases, cases.c.id == case_pictures.c.case_id))
        .where(pictures.c.kind == "frame", cases.c.device == frame.device, cases.c.crop == frame.crop)
        .where(pictures.c.time.between(frame.time - NEARBY_SECONDS, frame.time + NEARBY_SECONDS))
        .group_by(cases.c.id, cases.c.reference_id)
        .order_by(sa.func.min(sa.func.abs(pictures.c.time - frame.time)), cases.c.id.desc())
        .limit(CASES_TRIED)
    )

    @cache
    def small(picture_id: int) -> Any:
        """None if its photo is damaged or has been thinned."""
        digest = connection.scalar(sa.select(pictures.c.photo).where(pictures.c.id == picture_id))
        jpeg = read_photo(connection, digest)
        return miniature(jpeg) if jpeg else None

    for case in connection.execute(nearby).all():
        reference, own = small(case.reference_id), small(frame.id)
        if reference is not None and own is not None and same_view(reference, own):
            return int(case.id)
    return None
