"""What a diagnosis says, and how sure it must be to say it."""

from dataclasses import dataclass
from typing import Literal

Outcome = Literal["confident", "review", "no_leaf", "unreadable"]

HEALTHY = "healthy"


@dataclass(frozen=True)
class Guess:
    """One class and the chance that it is the right one."""

    label: str
    probability: float


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    """The answer for one photo. What does not apply is None; under `review`, `label` is only a best guess."""

    file: str | None = None
    outcome: Outcome
    crop: str
    label: str | None = None
    confidence: float | None = None
    top: tuple[Guess, ...] | None = None
    lesion_percent: float | None = None
    brown_percent: float | None = None
    reasons: tuple[str, ...] = ()
    model: str | None = None


@dataclass(frozen=True)
class Policy:
    """The confidence that an answer needs. "Healthy" has its own bar: a missed infection costs more."""

    threshold: float
    healthy_threshold: float

    def bar(self, label: str) -> float:
        return max(self.threshold, self.healthy_threshold) if label == HEALTHY else self.threshold
