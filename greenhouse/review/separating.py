"""Brings one picture before a person: a grower's second opinion, or a frame that does not fit its case."""

import sqlalchemy as sa

from greenhouse.errors import LeafwatchError
from greenhouse.review.claims import Claim, refresh_case
from greenhouse.review.filing import facts_of, open_case, place
from greenhouse.store import Store
from greenhouse.store.review_schema import case_pictures, cases


def ask_second_opinion(store: Store, picture_id: int) -> int:
    """Returns the case, which waits. Asking twice is asking once."""
    with store.write() as connection:
        picture = facts_of(connection, picture_id)
        if picture and picture.thinned and picture.photo is None:
            raise LeafwatchError("That photo was thinned to save space; ask about a later one.")
        if picture is None or picture.photo is None:
            raise LeafwatchError("That photo has not been diagnosed yet; ask again once it shows.")
        case_id: int = picture.case_id or open_case(connection, picture)
        if connection.scalar(sa.select(cases.c.decision_id).where(cases.c.id == case_id)):
            return separate(connection, picture_id, Claim.ASKED)
        place(connection, picture_id, case_id, Claim.ASKED)
        return case_id


def separate(connection: sa.Connection, picture_id: int, claim: Claim) -> int:
    """Moves a filed frame to a new case, and returns that."""
    picture = facts_of(connection, picture_id)
    case = connection.execute(cases.select().where(cases.c.id == picture.case_id).with_for_update()).one()
    if case.decision_id and case.lead_id == picture_id:
        raise LeafwatchError("That very photo has been decided; change or undo the decision under Review.")
    others = (case_pictures.c.case_id == case.id) & (case_pictures.c.picture_id != picture_id)
    heir = connection.scalar(sa.select(sa.func.min(case_pictures.c.picture_id)).where(others))
    if heir is None:
        raise LeafwatchError("That is the only photo of its case; decide the case as it is.")
    if case.reference_id == picture_id:
        connection.execute(cases.update().where(cases.c.id == case.id).values(reference_id=heir))
    case_id = open_case(connection, picture)
    place(connection, picture_id, case_id, max(claim, Claim(picture.claim)))
    refresh_case(connection, case.id)
    return case_id
