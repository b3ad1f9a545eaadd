"""What a person can say about a case, and the record of their saying it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from greenhouse.store.review_schema import decisions
from greenhouse.times import from_seconds
from inference.cards import label_name

Kind = Literal["diagnosis", "unusable", "another_photo", "lab"]

KIND_NAMES: dict[Kind, str] = {
    "unusable": "Unusable photo",
    "another_photo": "Another photo needed",
    "lab": "Needs a lab test",
}


@dataclass(frozen=True)
class Finding:
    kind: Kind = "diagnosis"
    # A diagnosis has a label, and perhaps a second. The other kinds have neither.
    label: str | None = None
    second_label: str | None = None
    advice: str | None = None

    @property
    def name(self) -> str:
        if self.label is None:
            return KIND_NAMES[self.kind]
        second = f" and {label_name(self.second_label).lower()}" if self.second_label else ""
        return label_name(self.label) + second


@dataclass(frozen=True, kw_only=True)
class Decision:
    id: int
    case_id: int
    who: str
    time: datetime
    finding: Finding


# Prefixed, so that they can be selected beside a picture's columns.
DECISION_COLUMNS = [
    column.label(f"decided_{column.name}")
    for column in decisions.c["id", "case_id", "who", "time", "kind", "label", "second_label", "advice"]
]


def decision_from(row: Any) -> Decision:
    return Decision(
        id=row.decided_id,
        case_id=row.decided_case_id,
        who=row.decided_who,
        time=from_seconds(row.decided_time),
        finding=Finding(row.decided_kind, row.decided_label, row.decided_second_label, row.decided_advice),
    )
