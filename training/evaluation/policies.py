"""What a choice of thresholds would have done to the photos in a report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from inference.results import HEALTHY, Policy
from training.evaluation.report import Answer


@dataclass(frozen=True, kw_only=True)
class Consequences:
    photos: int
    answered: int
    answered_right: int
    sick: int
    missed_infections: int  # sick, and confidently called healthy
    healthy: int
    false_alarms: int  # healthy, and not cleared: called sick or sent to a person

    @property
    def to_a_person(self) -> int:
        return self.photos - self.answered


def consequences(answers: Sequence[Answer], policy: Policy) -> Consequences:
    confident = [answer for answer in answers if answer.is_confident(policy)]
    healthy = sum(answer.truth == HEALTHY for answer in answers)
    return Consequences(
        photos=len(answers),
        answered=len(confident),
        answered_right=sum(answer.right for answer in confident),
        sick=len(answers) - healthy,
        missed_infections=sum(answer.missed_infection for answer in confident),
        healthy=healthy,
        false_alarms=healthy - sum(answer.right and answer.truth == HEALTHY for answer in confident),
    )


def threshold_for(accuracy: float, confidence: NDArray[np.float64], right: NDArray[np.float64]) -> float:
    """The lowest threshold, in hundredths, whose answers are right that often; 1 if there is none."""
    for hundredths in range(100):
        answered = confidence >= hundredths / 100
        if answered.any() and right[answered].mean() >= accuracy:
            return hundredths / 100
    return 1.0


def policy_reaching(accuracy: float, answers: Sequence[Answer], policy: Policy) -> Policy | None:
    """`policy` with the lowest threshold whose confident answers were right that often, if there is one."""
    possible = [answer for answer in answers if answer.is_confident(replace(policy, threshold=0))]
    confidence = np.array([answer.confidence for answer in possible])
    threshold = threshold_for(accuracy, confidence, np.array([answer.right for answer in possible]))
    return replace(policy, threshold=threshold) if threshold < 1 else None
