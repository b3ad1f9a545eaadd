"""Refits a head on one greenhouse's decided cases, and tests whether that helped."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from inference.heads import DECLINED, UNLISTED, Head
from inference.pixels import Floats
from inference.results import HEALTHY
from training.calibration import Trials, best_guesses, calibrate, cross_validate
from training.fitting import Embedded, fit_uncalibrated, samples_of
from training.lesson import LEAST_CASES_OF_NEW_CLASS, Lesson

CASE_WEIGHT = 10.0


def refit(base: Head, embeddings: Floats, labels: Sequence[str]) -> tuple[Head, Lesson]:
    """One embedding and one label for each case."""
    new = {label: count for label, count in Counter(labels).items() if label not in base.classes}
    waiting = {label: count for label, count in new.items() if count < LEAST_CASES_OF_NEW_CLASS}
    # Until a new class can be named, its cases at least teach the head not to misname it.
    taught = [UNLISTED if label in waiting else label for label in labels]
    cases = Embedded.brought(embeddings, taught, [f"case {n}" for n in range(len(labels))], CASE_WEIGHT)
    together = samples_of(base) + cases
    fit = partial(fit_uncalibrated, crop=base.crop, model=base.model)

    trials = cross_validate(together, fit)
    # The same folds without the cases, so that only the cases can explain a difference.
    control = cross_validate(together, lambda photos: fit(photos[~np.isin(photos.groups, cases.groups)]))
    is_case = np.isin(trials.photos.groups, cases.groups)
    named = ~np.isin(trials.photos.labels, DECLINED)
    before = best_guesses(base, cases)
    lesson = Lesson(
        cases=len(cases),
        wrong_before=(~before.right & named[is_case]).sum(),
        wrong_after=(~trials.right & named & is_case).sum(),
        known_photos=(named & ~is_case).sum(),
        known_wrong_before=(~control.right & named & ~is_case).sum(),
        known_wrong_after=(~trials.right & named & ~is_case).sum(),
        missed_before=_missed(before, named[is_case]) + _missed(control, named & ~is_case),
        missed_after=_missed(trials, named),
        new_classes=sorted(new.keys() - waiting.keys()),
        waiting_classes=waiting,
    )
    return replace(calibrate(fit(together), trials), notice=base.notice), lesson


def _missed(trials: Trials, among: NDArray[np.bool_]) -> int:
    return int((among & (trials.guesses == HEALTHY) & ~trials.right).sum())
