"""Turns a head's scores into honest confidence, on photos that neither it nor the backbone was fitted to."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.model_selection import StratifiedGroupKFold

from inference.heads import DECLINED, Head
from inference.results import Policy
from inference.verdict import calibrated, evidence, softmax
from training.evaluation.policies import threshold_for
from training.fitting import Embedded

FOLDS = 5
# The promise is 90%. What was seen must beat it, as a margin for a small calibration set and for other farms.
SEEN_ACCURACY = 0.925
EXPECTED_ACCURACY = 0.9
LOWEST_THRESHOLD = 0.7
LOWEST_HEALTHY_THRESHOLD = 0.85
UNFAMILIAR_PERCENTILE = 1
NEARNESS_SCALE = 0.1  # about its spread, which puts its weight on a par with the others


@dataclass(frozen=True)
class Trials:
    """Each photo's answer from a head that was fitted without its group."""

    photos: Embedded
    guesses: NDArray[np.str_]
    chances: NDArray[np.float64]
    nearness: NDArray[np.float64]

    @property
    def right(self) -> NDArray[np.bool_]:
        return np.asarray(self.guesses == self.photos.labels)


def best_guesses(head: Head, photos: Embedded) -> Trials:
    chances = softmax(head.logits(photos.embeddings)) * ~np.isin(head.classes, DECLINED)
    guesses = np.array(head.classes)[chances.argmax(axis=1)]
    return Trials(photos, guesses, chances.max(axis=1), head.nearness(photos.embeddings).astype(np.float64))


def cross_validate(photos: Embedded, fit: Callable[[Embedded], Head]) -> Trials:
    """Trials of the photos that the backbone never saw. The others help every fit and are never tried."""
    unseen = np.flatnonzero(photos.unseen)
    commonest = int(np.unique(photos.labels[unseen], return_counts=True)[1].max())
    splitter = StratifiedGroupKFold(min(FOLDS, commonest), shuffle=True, random_state=0)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a rare class may miss some folds
        splits = list(splitter.split(unseen, photos.labels[unseen], photos.groups[unseen]))
    folds = [unseen[tried] for _, tried in splits if len(tried)]
    parts = [
        best_guesses(fit(photos[np.delete(np.arange(len(photos)), fold)]), photos[fold]) for fold in folds
    ]
    order = np.argsort(np.concatenate(folds))
    return Trials(
        photos[unseen],
        np.concatenate([part.guesses for part in parts])[order],
        np.concatenate([part.chances for part in parts])[order],
        np.concatenate([part.nearness for part in parts])[order],
    )


def calibrate(head: Head, trials: Trials) -> Head:
    named = ~np.isin(trials.photos.labels, DECLINED)
    typical = named & trials.photos.typical
    weighed = evidence(trials.chances[typical], trials.nearness[typical])
    calibration = _fit_confidence(weighed, trials.right[typical])
    confidence = calibrated(weighed, calibration)
    # Both what was seen and what the confidences themselves expect must be good enough.
    threshold = max(
        LOWEST_THRESHOLD,
        threshold_for(SEEN_ACCURACY, confidence, trials.right[typical].astype(np.float64)),
        threshold_for(EXPECTED_ACCURACY, confidence, confidence),
    )
    lab_only = sorted(set(trials.photos.labels[named]) - set(trials.photos.labels[typical]))
    lab_nearness = trials.nearness[np.isin(trials.photos.labels, lab_only)]
    return replace(
        head,
        calibration=calibration,
        least_nearness=float(np.percentile(trials.nearness[typical], UNFAMILIAR_PERCENTILE)),
        lab_only=tuple(map(str, lab_only)),
        lab_nearness=float(np.percentile(lab_nearness, 10)) if lab_only else 0.0,
        policy=Policy(threshold, max(threshold, LOWEST_HEALTHY_THRESHOLD)),
    )


def _fit_confidence(weighed: NDArray[np.float64], right: NDArray[np.bool_]) -> tuple[float, ...]:
    """Platt scaling. Neither a higher score nor a nearer photo may lower the confidence."""
    # Softened targets keep a small set with no mistakes from claiming certainty.
    targets = np.where(right, (right.sum() + 1) / (right.sum() + 2), 1 / ((~right).sum() + 2))
    usual = float(weighed[:, 1].mean())
    scaled = (weighed - [0, usual, 0]) / [1, NEARNESS_SCALE, 1]
    uncalibrated = np.array([1.0, 0.0, 0.0])

    def loss(weights: NDArray[np.float64]) -> float:
        scores = scaled @ weights
        return float(
            (np.logaddexp(0, scores) - targets * scores).sum() + ((weights - uncalibrated) ** 2).sum()
        )

    odds, nearness, constant = minimize(loss, uncalibrated, bounds=[(0.05, None), (0, None), (None, None)]).x
    return float(odds), float(nearness / NEARNESS_SCALE), float(constant - usual * nearness / NEARNESS_SCALE)
