"""Everything that a reviewer can do to a case. Nothing else writes a decision."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from data_sources.values import as_text
from greenhouse.access.roles import MAX_NAME
from greenhouse.errors import LeafwatchError
from greenhouse.photos.decisions import DECISION_COLUMNS, Decision, Finding, decision_from
from greenhouse.review.claims import Claim, refresh_case
from greenhouse.review.labels import known_labels, label_for
from greenhouse.review.queue import Case
from greenhouse.review.separating import separate
from greenhouse.store import Store
from greenhouse.store.review_schema import cases, decisions
from greenhouse.times import to_seconds, utc_now
from inference.results import HEALTHY

MAX_ADVICE = 2000

_undos = decisions.alias("undos")
_NOT_UNDONE = (decisions.c.kind != "undo") & ~sa.exists().where(
    _undos.c.case_id == decisions.c.case_id, _undos.c.undoes == decisions.c.id
)


@dataclass(frozen=True)
class Receipt:
    decision: Decision
    # A decision that stood until this one. It stays on record, and an undo brings it back.
    replaced: Decision | None


@dataclass(frozen=True)
class Reviewer:
    """One person at work on one store."""

    store: Store
    name: str
    clock: Callable[[], datetime] = utc_now

    def decide(self, shown: Sequence[Case], finding: Finding) -> list[Receipt]:
        """One finding for all of these cases, or for none. They are as this person saw them."""
        findings = {crop: self._tidied(finding, crop) for crop in {case.diagnosis.crop for case in shown}}
        with self._acting() as connection:
            in_lock_order = sorted(shown, key=lambda case: case.id)
            return [self._decide(connection, case, findings[case.diagnosis.crop]) for case in in_lock_order]

    def undo(self, decision: Decision) -> Decision | None:
        """Takes back this decision and no other. Gives the one that stands afterwards."""
        with self._acting() as connection:
            _lock(connection, decision.case_id)
            if connection.scalar(sa.select(decisions.c.id).where(decisions.c.id == decision.id, _NOT_UNDONE)):
                self._append(connection, decision.case_id, kind="undo", undoes=decision.id)
                # Frames may have joined while it was decided.
                refresh_case(connection, decision.case_id)
            return _standing(connection, decision.case_id)

    def split(self, picture_id: int) -> int:
        """Gives the frame a case of its own, which waits, and returns that."""
        with self._acting() as connection:
            return separate(connection, picture_id, Claim.SPLIT)

    @property
    def _who(self) -> str:
        return as_text(" ".join(self.name.split()), MAX_NAME) or ""

    @contextmanager
    def _acting(self) -> Iterator[sa.Connection]:
        """The one way in for every action above."""
        if not self._who:
            raise LeafwatchError("A decision is recorded under a name; give yours.")
        with self.store.write() as connection:
            yield connection

    def _decide(self, connection: sa.Connection, case: Case, finding: Finding) -> Receipt:
        _lock(connection, case.id)
        before = _standing(connection, case.id)
        if before and (before.who, before.finding) == (self._who, finding):
            # A key pressed twice is one decision, which one undo takes back.
            return Receipt(before, None)
        # Whoever decides second may have been told the model's answer.
        seen_before = connection.scalar(sa.select(sa.exists().where(decisions.c.case_id == case.id)))
        self._append(
            connection,
            case.id,
            **asdict(finding),
            model=case.diagnosis.model,
            model_outcome=case.diagnosis.outcome,
            model_label=case.diagnosis.label,
            model_confidence=case.diagnosis.confidence,
            blind=case.blind and not seen_before,
        )
        after = _standing(connection, case.id)
        assert after is not None
        return Receipt(after, before)

    def _append(self, connection: sa.Connection, case_id: int, **entry: Any) -> None:
        time = to_seconds(self.clock())
        connection.execute(decisions.insert().values(case_id=case_id, time=time, who=self._who, **entry))
        standing = _standing(connection, case_id)
        connection.execute(
            cases.update().where(cases.c.id == case_id).values(decision_id=standing.id if standing else None)
        )

    def _tidied(self, finding: Finding, crop: str) -> Finding:
        advice = (finding.advice or "").strip()
        if len(advice) > MAX_ADVICE:
            raise LeafwatchError(f"The advice is over {MAX_ADVICE:,} characters; shorten it.")
        tidy = Finding(finding.kind, advice=as_text(advice, MAX_ADVICE))
        if finding.kind != "diagnosis":
            return tidy
        if not finding.label:
            raise LeafwatchError("A diagnosis needs a class; type a known one or a new one.")
        known = known_labels(self.store, crop)
        label = label_for(finding.label, crop, known)
        second = label_for(finding.second_label, crop, known) if finding.second_label else None
        if second and second != label and HEALTHY in (label, second):
            raise LeafwatchError("A leaf cannot be healthy and diseased; clear the second disease.")
        return replace(tidy, label=label, second_label=None if second == label else second)


def _lock(connection: sa.Connection, case_id: int) -> None:
    """On PostgreSQL, makes a second person wait their turn. SQLite has one writer anyway."""
    connection.execute(sa.select(cases.c.id).where(cases.c.id == case_id).with_for_update())


def _standing(connection: sa.Connection, case_id: int) -> Decision | None:
    query = sa.select(*DECISION_COLUMNS).where(decisions.c.case_id == case_id, _NOT_UNDONE)
    row = connection.execute(query.order_by(decisions.c.id.desc()).limit(1)).first()
    return decision_from(row) if row else None
