"""Reads cases: those that wait, and those that were decided."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from greenhouse.errors import LeafwatchError
from greenhouse.photos.decisions import Decision
from greenhouse.photos.pictures import PICTURES, Picture, picture_from
from greenhouse.review.claims import CAUSES, Cause
from greenhouse.store import Store
from greenhouse.store.review_schema import case_pictures, cases, decisions
from greenhouse.store.schema import pictures
from greenhouse.times import from_seconds, optional_time, to_seconds
from inference.results import Diagnosis

WHY: dict[Cause | None, str] = {
    "sighting": "The first sighting of an urgent disease is checked, however sure the model is.",
    "sample": "This is a spot check of a confident answer, which stays hidden until you have chosen.",
    "asked": "The grower asked for a second opinion.",
    "split": "This frame was split from another case.",
}

_WAITING = cases.c.decision_id.is_(None) & cases.c.cause.in_(sorted(set(CAUSES.values())))
_CASES = PICTURES.add_columns(cases.c.urgent).where(pictures.c.id == cases.c.lead_id)


@dataclass(frozen=True, kw_only=True)
class Case:
    id: int
    # The picture that stands for the case, and the model's answer for it.
    lead: Picture
    diagnosis: Diagnosis
    cause: Cause | None
    urgent: bool

    @property
    def decision(self) -> Decision | None:
        return self.lead.decision

    @property
    def blind(self) -> bool:
        """Whether the model's answer must be kept from the person who decides."""
        return self.cause == "sample" and self.decision is None

    @property
    def reasons(self) -> tuple[str, ...]:
        return (*filter(None, [WHY.get(self.cause)]), *(() if self.blind else self.diagnosis.reasons))


@dataclass(frozen=True)
class Extent:
    count: int
    first: datetime
    last: datetime


def waiting_ids(store: Store) -> list[int]:
    """Urgent cases first, then growers' questions, then the camera's, then spot checks; newest first."""
    question = (pictures.c.kind == "upload") | (cases.c.cause == "asked")
    query = (
        sa.select(cases.c.id)
        .join(pictures, pictures.c.id == cases.c.lead_id)
        .where(_WAITING)
        .order_by(cases.c.urgent.desc(), cases.c.cause == "sample", question.desc())
        .order_by(pictures.c.time.desc(), cases.c.id.desc())
    )
    with store.read() as connection:
        return list(connection.scalars(query))


def waiting_cases(store: Store) -> list[Case]:
    found = {case.id: case for case in _cases(store, _CASES.where(_WAITING))}
    return [found[case_id] for case_id in waiting_ids(store) if case_id in found]


def urgent_count(store: Store) -> int:
    with store.read() as connection:
        return connection.execute(sa.select(sa.func.count()).where(_WAITING, cases.c.urgent)).scalar_one()


def get_case(store: Store, case_id: int) -> Case:
    for case in _cases(store, _CASES.where(cases.c.id == case_id)):
        return case
    raise LeafwatchError(f"There is no case {case_id}; `leafwatch review list` shows those that wait.")


def decided_cases(store: Store, *, since: datetime | None = None, limit: int | None = None) -> list[Case]:
    """The latest decision first."""
    query = _CASES.where(cases.c.decision_id > 0).order_by(cases.c.decision_id.desc()).limit(limit)
    return _cases(store, query.where(decisions.c.time >= to_seconds(since)) if since else query)


def last_decision_time(store: Store) -> datetime | None:
    """The only evidence of whether anyone looks at the queue."""
    with store.read() as connection:
        return optional_time(connection.scalar(sa.select(sa.func.max(decisions.c.time))))


def extent(store: Store, case_id: int) -> Extent:
    query = (
        sa.select(sa.func.count(), sa.func.min(pictures.c.time), sa.func.max(pictures.c.time))
        .join_from(case_pictures, pictures)
        .where(case_pictures.c.case_id == case_id)
    )
    with store.read() as connection:
        count, first, last = connection.execute(query).one()
    return Extent(count, from_seconds(first), from_seconds(last))


def pictures_of(store: Store, case_id: int, *, skip: int = 0, limit: int | None = None) -> list[Picture]:
    """Newest first."""
    query = PICTURES.where(case_pictures.c.case_id == case_id).order_by(pictures.c.time.desc(), pictures.c.id)
    with store.read() as connection:
        return [picture_from(row) for row in connection.execute(query.offset(skip).limit(limit))]


def _cases(store: Store, query: Any) -> list[Case]:
    with store.read() as connection:
        rows = connection.execute(query).all()
    return [
        Case(id=row.case_id, lead=lead, diagnosis=lead.diagnosis, cause=row.cause, urgent=row.urgent)
        for row in rows
        if (lead := picture_from(row)).diagnosis
    ]
