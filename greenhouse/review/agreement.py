"""How the model does in this greenhouse: against the agronomists, and against its own past."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from greenhouse.review.learnable import learnable
from greenhouse.store import Store
from greenhouse.store.review_schema import decisions
from greenhouse.store.schema import diagnoses, pictures
from greenhouse.times import to_seconds
from training.evaluation.intervals import share
from training.evaluation.tables import Table

RECENT = timedelta(days=7)
EARLIER = timedelta(days=30)
LEAST_PICTURES = 20
NOTABLE_CHANGE = 0.1


@dataclass(frozen=True)
class Drift:
    """Mean confidence over the last week, and over the month before it."""

    recent: float
    earlier: float

    @property
    def notable(self) -> bool:
        return abs(self.recent - self.earlier) >= NOTABLE_CHANGE


def agreement(store: Store, crop: str) -> Table:
    """Only blind samples measure confident mistakes fairly, so they are not pooled with the rest."""
    sure = decisions.c.model_outcome == "confident"
    kinds = {
        "Confident, checked blind": sure & decisions.c.blind,
        "Confident, answer shown": sure & ~decisions.c.blind,
        "Best guess when unsure": decisions.c.model_outcome == "review",
    }
    agrees = decisions.c.model_label == decisions.c.label
    counts = (sa.func.count().filter(which) for kind in kinds.values() for which in (kind & agrees, kind))
    with store.read() as connection:
        found: list[int] = list(connection.execute(learnable(crop, *counts)).one())
    rows = [
        [kind, str(share(agreed, held)), str(held)]
        for kind, agreed, held in zip(kinds, found[::2], found[1::2], strict=True)
        if held
    ]
    return Table("Agreement with your agronomists, with 95% intervals", ["Answers", "Agreed", "Cases"], rows)


def confidence_drift(store: Store, crop: str, now: datetime) -> Drift | None:
    """None while either period has too few readable pictures."""

    def mean(start: datetime, end: datetime) -> float | None:
        query = (
            sa.select(sa.func.avg(diagnoses.c.confidence), sa.func.count())
            .join_from(pictures, diagnoses)
            .where(pictures.c.kind.in_(["frame", "upload"]), ~pictures.c.drawn)
            .where(pictures.c.time > to_seconds(start), pictures.c.time <= to_seconds(end))
            .where(diagnoses.c.crop == crop, diagnoses.c.measurable)
        )
        with store.read() as connection:
            value, count = connection.execute(query).one()
        return value if count >= LEAST_PICTURES else None

    recent, earlier = mean(now - RECENT, now), mean(now - RECENT - EARLIER, now - RECENT)
    return None if recent is None or earlier is None else Drift(recent, earlier)
