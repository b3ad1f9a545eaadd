"""Sums up a set of answers as one section of a report."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import auc, roc_curve

from inference.results import HEALTHY, Policy
from training.evaluation.intervals import share
from training.evaluation.policies import consequences
from training.evaluation.report import Answer, Bin, ClassScore, Estimate, Section, Tradeoff

NO_ANSWER = "no_leaf"
RESAMPLES = 500


def summarise(name: str, answers: list[Answer], policy: Policy, alternatives: dict[str, float]) -> Section:
    labels = sorted({answer.truth for answer in answers} | {answer.label or NO_ANSWER for answer in answers})
    cells = np.array(
        [labels.index(a.truth) * len(labels) + labels.index(a.label or NO_ANSWER) for a in answers]
    )

    def confusion_of(weights: NDArray[Any] | None) -> NDArray[Any]:
        return np.bincount(cells, weights, len(labels) ** 2).reshape(len(labels), -1)

    confusion = confusion_of(None)
    resampled = [confusion_of(weights) for weights in _resample_groups(answers)]
    accuracy = share(int(confusion.trace()), len(answers))
    # Resampling a few perfect answers finds no doubt at all, so F1 gets at least a share's interval.
    f1 = macro_f1(confusion)
    least_doubt = share(round(f1 * len(answers)), len(answers)).model_copy(update={"value": f1})
    result = consequences(answers, policy)
    roc = _roc(answers)
    return Section(
        name=name,
        accuracy=_spread(accuracy, [each.trace() / each.sum() for each in resampled]),
        macro_f1=_spread(least_doubt, list(map(macro_f1, resampled))),
        majority=max(Counter(answer.truth for answer in answers).values()) / len(answers),
        answered=share(result.answered, result.photos),
        answered_right=share(result.answered_right, result.answered) if result.answered else None,
        classes=[
            ClassScore(
                label=label, photos=confusion[n].sum(), right=confusion[n, n], named=confusion[:, n].sum()
            )
            for n, label in enumerate(labels)
        ],
        confusion=confusion.tolist(),
        roc=roc,
        roc_area=auc(*zip(*roc, strict=True)) if roc else None,
        reliability=_reliability(answers),
        tradeoffs=_tradeoffs(answers, policy),
        alternatives=alternatives,
        answers=answers,
    )


def macro_f1(confusion: NDArray[Any]) -> float:
    """The mean F1 of the classes that have photos."""
    photos, named = confusion.sum(axis=1), confusion.sum(axis=0)
    return float(np.mean(2 * confusion.diagonal()[photos > 0] / (photos + named)[photos > 0]))


def _resample_groups(answers: Sequence[Answer]) -> list[NDArray[np.int64]]:
    """Bootstrap weights. Photos of one leaf are not independent, so they are drawn together."""
    names, groups = np.unique([answer.group for answer in answers], return_inverse=True)
    random = np.random.default_rng(0)
    draws = (random.integers(len(names), size=len(names)) for _ in range(RESAMPLES))
    return [np.bincount(draw, minlength=len(names))[groups] for draw in draws]


def _spread(at_least: Estimate, resampled: list[float]) -> Estimate:
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Estimate(value=at_least.value, low=min(low, at_least.low), high=max(high, at_least.high))


def _roc(answers: Sequence[Answer]) -> list[tuple[float, float]]:
    sick = [answer.truth != HEALTHY for answer in answers]
    if len(set(sick)) < 2:
        return []
    false_alarms, caught, _ = roc_curve(sick, [answer.sick_chance for answer in answers])
    return list(zip(false_alarms.round(4).tolist(), caught.round(4).tolist(), strict=True))


def _reliability(answers: Sequence[Answer]) -> list[Bin]:
    named = [answer for answer in answers if answer.label]
    tenths = ([a for a in named if min(9, int(10 * a.confidence)) == tenth] for tenth in range(10))
    return [
        Bin(
            confidence=fmean(a.confidence for a in held), right=fmean(a.right for a in held), photos=len(held)
        )
        for held in tenths
        if held
    ]


def _tradeoffs(answers: Sequence[Answer], policy: Policy) -> list[Tradeoff]:
    results = {n / 100: consequences(answers, replace(policy, threshold=n / 100)) for n in range(0, 100, 2)}
    return [
        Tradeoff(threshold=threshold, answered=r.answered / r.photos, right=r.answered_right / r.answered)
        for threshold, r in results.items()
        if r.answered
    ]
