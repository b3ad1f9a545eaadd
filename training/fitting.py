"""Fits a crop's linear head to embeddings."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from inference.heads import DECLINED, Head
from inference.pixels import Floats
from inference.results import Policy

# scikit-learn's C, for embeddings scaled to unit spread. Photos that the backbone has memorised are too easy
# to separate, so a fit that includes them is held tighter.
FREEDOM, FREEDOM_WHEN_MEMORISED = 0.1, 0.005
SAMPLES_PER_CLASS = 220
SAMPLE_NOTES = np.dtype([("groups", "i4"), ("weights", "f4"), ("unseen", "?"), ("typical", "?")])
NEVER_SURE = Policy(threshold=1.0, healthy_threshold=1.0)


@dataclass(frozen=True, kw_only=True)
class Embedded:
    """Labelled photos as columns, one row a photo."""

    embeddings: Floats
    labels: NDArray[np.str_]
    groups: NDArray[np.str_]
    weights: NDArray[np.float64]  # how much each counts in a fit
    unseen: NDArray[np.bool_]  # the backbone was not tuned on it
    typical: NDArray[np.bool_]  # like what users will bring, and so fit to calibrate on

    @classmethod
    def brought(cls, embeddings: Floats, labels: list[str], groups: list[str], weight: float = 1.0) -> Self:
        """A user's own photos, which are all unseen and typical."""
        every = np.ones(len(labels), dtype=bool)
        return cls(
            embeddings=embeddings,
            labels=np.array(labels),
            groups=np.array(groups),
            weights=np.full(len(labels), weight),
            unseen=every,
            typical=every,
        )

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: NDArray[Any]) -> Self:
        return type(self)(**{column.name: getattr(self, column.name)[rows] for column in fields(self)})

    def __add__(self, other: Self) -> Self:
        names = [column.name for column in fields(self)]
        return type(self)(**{n: np.concatenate([getattr(self, n), getattr(other, n)]) for n in names})


def samples_of(head: Head) -> Embedded:
    """What a head remembers of its training photos."""
    notes = head.sample_notes
    return Embedded(
        embeddings=head.sample_embeddings(),
        labels=np.array(head.classes)[head.sample_classes],
        groups=notes["groups"].astype(str),
        weights=notes["weights"].astype(np.float64),
        unseen=notes["unseen"].astype(bool),
        typical=notes["typical"].astype(bool),
    )


def fit_linear(photos: Embedded) -> tuple[tuple[str, ...], Floats, Floats]:
    """Classes, weights and bias of a softmax over raw embeddings."""
    centre, spread = photos.embeddings.mean(axis=0), photos.embeddings.std(axis=0) + 1e-6
    freedom = FREEDOM if photos.unseen.mean() > 0.5 else FREEDOM_WHEN_MEMORISED
    model = LogisticRegression(C=freedom, max_iter=300)
    # Its many small products are faster on one thread, and twenty times so when the machine is busy.
    with threadpool_limits(1):
        model.fit((photos.embeddings - centre) / spread, photos.labels, sample_weight=photos.weights)
    weights, bias = model.coef_ / spread, model.intercept_
    if len(model.classes_) == 2:  # scikit-learn keeps one row for two classes
        weights, bias = np.concatenate([-weights, weights]) / 2, np.concatenate([-bias, bias]) / 2
    classes = tuple(map(str, model.classes_))
    return classes, weights.astype(np.float32), (bias - weights @ centre).astype(np.float32)


def fit_uncalibrated(photos: Embedded, crop: str, model: str) -> Head:
    classes, weights, bias = fit_linear(photos)
    kept = photos[_sample_rows(photos)]
    centre = photos.embeddings[~np.isin(photos.labels, DECLINED)].mean(axis=0)
    step = float(np.percentile(np.abs(kept.embeddings - centre), 99.99)) / 127 or 1.0
    return Head(
        crop=crop,
        version="1",
        model=model,
        classes=classes,
        weights=weights,
        bias=bias,
        samples=((kept.embeddings - centre) / step).round().clip(-127, 127).astype(np.int8),
        sample_classes=np.searchsorted(classes, kept.labels).astype(np.int16),
        sample_notes=np.rec.fromarrays(
            [np.unique(kept.groups, return_inverse=True)[1], kept.weights, kept.unseen, kept.typical],
            dtype=SAMPLE_NOTES,
        ),
        sample_step=step,
        centre=centre,
        calibration=(1.0, 0.0, 0.0),
        least_nearness=-1.0,
        policy=NEVER_SURE,
    )


def _sample_rows(photos: Embedded) -> NDArray[np.intp]:
    """A compact sample of each class, with the photos that count most taken first."""
    shuffled = np.random.default_rng(0).permutation(len(photos))
    ordered = shuffled[np.argsort(-photos.weights[shuffled], kind="stable")]
    return np.concatenate(
        [ordered[photos.labels[ordered] == label][:SAMPLES_PER_CLASS] for label in np.unique(photos.labels)]
    )
