from functools import partial

import numpy as np
import pytest

from inference.verdict import calibrated, evidence
from training.calibration import best_guesses, calibrate, cross_validate
from training.corpus import read_manifest, set_aside_groups
from training.fitting import Embedded, fit_uncalibrated

fit = partial(fit_uncalibrated, crop="test", model="test")


def overlapping_classes(count, seed, copies=1):
    random = np.random.default_rng(seed)
    labels = random.integers(3, size=count)
    embeddings = random.normal(size=(count, 40)) + 1.8 * np.eye(3, 40)[labels]
    rows = np.repeat(np.arange(count), copies)
    everyone = np.ones(len(rows), dtype=bool)
    return Embedded(
        embeddings=embeddings[rows].astype("f4"),
        labels=labels[rows].astype(str),
        groups=rows.astype(str),
        weights=np.ones(len(rows)),
        unseen=everyone,
        typical=everyone,
    )


@pytest.mark.parametrize("copies", [1, 6])
def test_confidence_holds_on_new_photos_even_when_training_has_copies(copies):
    photos = overlapping_classes(400, seed=0, copies=copies)
    head = calibrate(fit(photos), cross_validate(photos, fit))
    new = best_guesses(head, overlapping_classes(4000, seed=1))
    confidence = calibrated(evidence(new.chances, new.nearness), head.calibration)
    assert new.right.mean() < 0.85
    assert confidence.mean() == pytest.approx(new.right.mean(), abs=0.05)
    assert new.right[confidence >= head.policy.threshold].mean() >= 0.9


def test_a_fifth_of_the_field_photos_is_set_aside_and_none_of_the_test_split(corpus):
    train = read_manifest(corpus.folder, "train")
    set_aside = set_aside_groups(train)
    field = [
        example.group in set_aside
        for example in train
        if (example.crop, example.setting) == ("tomato", "field")
    ]
    assert np.mean(field) == pytest.approx(0.2, abs=0.02)
    assert not set_aside & {example.group for example in read_manifest(corpus.folder, "test")}
