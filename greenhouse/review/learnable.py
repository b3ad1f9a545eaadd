"""The decided cases that a head may learn from, and be measured against."""

from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from greenhouse.store import Store
from greenhouse.store.review_schema import case_pictures, cases, decisions
from greenhouse.store.schema import pictures
from greenhouse.times import from_seconds


@dataclass(frozen=True, kw_only=True)
class LearnableCase:
    id: int
    label: str
    # The one that the agronomist was shown comes first.
    picture_ids: tuple[int, ...]
    # What the model said of that picture when the case was decided.
    model_label: str | None
    model_confidence: float | None
    # A sample of confident frames, decided without sight of the model's answer.
    blind: bool
    decided: datetime


def learnable(crop: str, *columns: Any) -> sa.Select[Any]:
    """Of real photos whose standing decision names exactly one class. It has a row for each case."""
    return (
        sa.select(*columns)
        .join_from(cases, decisions, decisions.c.id == cases.c.decision_id)
        .join(pictures, pictures.c.id == cases.c.lead_id)
        .where(cases.c.crop == crop, ~pictures.c.drawn)
        .where(decisions.c.kind == "diagnosis", decisions.c.second_label.is_(None))
    )


def learnable_cases(store: Store, crop: str) -> list[LearnableCase]:
    """Oldest decision first."""
    picture_id = case_pictures.c.picture_id
    query = (
        learnable(crop, decisions, picture_id)
        .join(case_pictures, case_pictures.c.case_id == cases.c.id)
        .order_by(decisions.c.id, picture_id != cases.c.lead_id, picture_id)
    )
    with store.read() as connection:
        groups = [list(rows) for _, rows in groupby(connection.execute(query), lambda row: row.id)]
    return [
        LearnableCase(
            id=rows[0].case_id,
            label=rows[0].label,
            picture_ids=tuple(row.picture_id for row in rows),
            model_label=rows[0].model_label,
            model_confidence=rows[0].model_confidence,
            blind=rows[0].blind,
            decided=from_seconds(rows[0].time),
        )
        for rows in groups
    ]
