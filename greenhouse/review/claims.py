"""Which pictures deserve a person's time, and so which cases wait."""

import hashlib
from enum import IntEnum
from typing import Any, Literal

import sqlalchemy as sa

from greenhouse.store.review_schema import case_pictures, cases, decisions
from greenhouse.store.schema import diagnoses, pictures
from inference.cards import card_for

Cause = Literal["sample", "unsure", "sighting", "split", "asked"]

# About two frames a week from the stock rig, and fewer cases than that when the view is steady.
SAMPLE_ONE_IN = 100
# An urgent disease is news again after this long.
SIGHTING_SECONDS = 14 * 86400
# A best guess with less confidence, as for another crop's leaf, is not urgent and not offered for confirming.
LEAST_PLAUSIBLE = 0.1


class Claim(IntEnum):
    """Weakest first. The numbers are stored."""

    NONE = 0
    SAMPLE = 1
    UNSURE = 2
    UNSURE_OF_URGENT = 3
    SIGHTING = 4
    # A person made these, so no new threshold takes them away.
    SPLIT = 5
    ASKED = 6


CAUSES: dict[Claim, Cause] = {
    Claim.SAMPLE: "sample",
    Claim.UNSURE: "unsure",
    Claim.UNSURE_OF_URGENT: "unsure",
    Claim.SIGHTING: "sighting",
    Claim.SPLIT: "split",
    Claim.ASKED: "asked",
}

# What `claim_of` needs to know of a picture.
FACTS = sa.select(
    *pictures.c["id", "kind", "device", "key", "time", "photo", "drawn", "thinned"],
    *diagnoses.c["outcome", "crop", "label", "confidence", "measurable"],
    *case_pictures.c["case_id", "claim"],
).select_from(pictures.join(diagnoses).outerjoin(case_pictures))


def is_urgent(crop: str, label: str | None) -> bool:
    card = card_for(crop, label or "")
    return bool(card and card.urgent)


def claim_of(connection: sa.Connection, picture: Any, case_id: int) -> Claim:
    """`picture` is a row of FACTS."""
    if picture.thinned and picture.photo is None:
        return Claim.NONE
    urgent = is_urgent(picture.crop, picture.label) and not picture.drawn
    if picture.outcome == "review":
        plausible = picture.confidence is None or picture.confidence >= LEAST_PLAUSIBLE
        return Claim.UNSURE_OF_URGENT if urgent and plausible else Claim.UNSURE
    if picture.outcome != "confident":
        return Claim.NONE
    if urgent and not _already_sighted(connection, picture, case_id):
        return Claim.SIGHTING
    return Claim.SAMPLE if picture.kind == "frame" and is_sampled(picture.device, picture.key) else Claim.NONE


def refresh_case(connection: sa.Connection, case_id: int) -> None:
    """Lets the picture with the strongest claim speak for the case. A decided case stays as it is."""
    own = case_pictures.c.case_id == case_id
    claim = Claim(connection.execute(sa.select(sa.func.max(case_pictures.c.claim)).where(own)).scalar_one())
    first = sa.select(sa.func.min(case_pictures.c.picture_id)).where(own, case_pictures.c.claim == claim)
    lead = connection.execute(FACTS.where(pictures.c.id == first.scalar_subquery())).one()
    alarming = sa.exists().where(own, case_pictures.c.claim.in_((Claim.UNSURE_OF_URGENT, Claim.SIGHTING)))
    urgent = connection.scalar(sa.select(alarming)) or (
        claim >= Claim.SPLIT and is_urgent(lead.crop, lead.label) and not lead.drawn
    )
    connection.execute(
        cases.update()
        .where(cases.c.id == case_id, cases.c.decision_id.is_(None))
        .values(lead_id=lead.id, cause=CAUSES.get(claim), urgent=bool(urgent))
    )


def is_sampled(device: str, key: str) -> bool:
    """Seeded by the frame's own name, so the order of arrival and a repeated import change nothing."""
    digest = hashlib.sha256(f"{device}/{key}".encode()).digest()
    return int.from_bytes(digest[:8]) % SAMPLE_ONE_IN == 0


def _already_sighted(connection: sa.Connection, picture: Any, case_id: int) -> bool:
    """Whether another case of about that time waits as a sighting of this disease, or confirmed it."""
    nearby = (
        sa.select(cases.c.id)
        .join(pictures, pictures.c.id == cases.c.lead_id)
        .where(cases.c.id != case_id, cases.c.device == picture.device, cases.c.crop == picture.crop)
        .where(pictures.c.time.between(picture.time - SIGHTING_SECONDS, picture.time + SIGHTING_SECONDS))
        .where(~pictures.c.drawn)
    )
    waiting = nearby.join(diagnoses, diagnoses.c.picture_id == cases.c.lead_id).where(
        cases.c.decision_id.is_(None),
        cases.c.cause == "sighting",
        diagnoses.c.label == picture.label,
        diagnoses.c.outcome == "confident",
    )
    confirmed = nearby.join(decisions, decisions.c.id == cases.c.decision_id).where(
        decisions.c.label == picture.label
    )
    return any(connection.scalar(query.limit(1)) for query in (waiting, confirmed))
