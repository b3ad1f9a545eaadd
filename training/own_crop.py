"""Fits a head for a new crop from labelled photos, with no torch."""

import io
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PIL import Image
from sklearn.model_selection import StratifiedGroupKFold

from inference.heads import DECLINED, Head
from inference.observation import Observation
from inference.observing import observe
from inference.photos import PhotoSource, UnreadablePhotoError, open_photo
from inference.pixels import Floats, squash
from training.calibration import calibrate, cross_validate
from training.corpus import Example
from training.evaluation.answers import sections
from training.evaluation.report import Report
from training.fitting import Embedded, fit_uncalibrated
from training.folders import UnusableFolderError
from training.likeness import copies, near_copies, thumbnail
from training.progress import each_photo
from training.shortcuts import clues, shortcut_warnings

LEAST_LEAVES = 5  # of a class, not counting near-copies


@dataclass(frozen=True)
class Studied:
    example: Example
    observation: Observation
    thumbnail: Floats
    clues: dict[str, Floats]
    jpeg: bytes  # as the model saw it


@dataclass(frozen=True, kw_only=True)
class TrainedCrop:
    head: Head
    report: Report
    kept: list[Studied]
    unreadable: list[str]
    warnings: list[str]


def train_crop(
    examples: Sequence[Example], crop: str, source: Callable[[Example], PhotoSource] = lambda e: e.path
) -> TrainedCrop:
    """`source` gives an example's photo. Raises `UnusableFolderError` when there are too few."""
    results = list(each_photo(lambda e: _study(e, source(e)), examples, "Reading photos"))
    distinct, warnings = _without_copies([each for each in results if isinstance(each, Studied)])
    kept, too_few = _with_enough_leaves(_grouped(distinct))
    if len({each.example.label for each in kept} - set(DECLINED)) < 2:
        raise UnusableFolderError(
            f"A crop needs at least two classes with {LEAST_LEAVES} different leaves each; add more photos."
        )
    photos = Embedded.brought(
        _embeddings(kept), [each.example.label for each in kept], [each.example.group for each in kept]
    )
    fit = partial(fit_uncalibrated, crop=crop, model=kept[0].observation.model)

    def fit_calibrated(chosen: Embedded) -> Head:
        return calibrate(fit(chosen), cross_validate(chosen, fit))

    splitter = StratifiedGroupKFold(5, shuffle=True, random_state=0)
    fitted, tested = next(splitter.split(photos.labels, photos.labels, photos.groups))
    head, trial_head = fit_calibrated(photos), fit_calibrated(photos[fitted])
    tried = [(kept[row].example, kept[row].observation) for row in tested]
    return TrainedCrop(
        head=head,
        report=Report(
            crop=crop,
            model=head.model,
            method="Measured on a fifth of your photos, by a model fitted to the rest. Near-copies stayed on "
            "one side. The model in use was then fitted to all of them.",
            policy=head.policy,
            sections=sections(tried, trial_head, head.policy),
        ),
        kept=kept,
        unreadable=[each for each in results if isinstance(each, str)],
        warnings=warnings
        + too_few
        + shortcut_warnings([e.clues for e in kept], photos.labels, photos.groups),
    )


def _study(example: Example, source: PhotoSource) -> Studied | str:
    try:
        photo = open_photo(source)
    except UnreadablePhotoError as error:
        return f"{example.path}: {error}"
    pixels, jpeg = squash(photo), io.BytesIO()
    small = Image.fromarray(pixels)
    small.save(jpeg, "JPEG", quality=92)
    return Studied(example, observe(small), thumbnail(pixels), clues(pixels), jpeg.getvalue())


def _embeddings(photos: Sequence[Studied]) -> Floats:
    return np.stack([each.observation.embedding for each in photos]).astype(np.float32)


def _without_copies(photos: list[Studied]) -> tuple[list[Studied], list[str]]:
    if not photos:
        return [], []
    pictures: dict[int, list[Studied]] = defaultdict(list)
    numbers = copies(_embeddings(photos), np.stack([each.thumbnail for each in photos]))
    for number, photo in zip(numbers, photos, strict=True):
        pictures[number].append(photo)
    agreed, warnings = [], []
    for same in pictures.values():
        if len({each.example.label for each in same}) == 1:
            agreed.append(same)
        else:
            files = ", ".join(str(each.example.path) for each in same)
            warnings.append(f"Left out copies of one photo with conflicting labels: {files}.")
    if dropped := sum(len(same) - 1 for same in agreed):
        warnings.append(f"Dropped {dropped} duplicate photo{'s' if dropped > 1 else ''}.")
    return [same[0] for same in agreed], warnings


def _grouped(photos: list[Studied]) -> list[Studied]:
    if not photos:
        return []
    groups = near_copies(_embeddings(photos))
    return [replace(p, example=replace(p.example, group=str(g))) for p, g in zip(photos, groups, strict=True)]


def _with_enough_leaves(photos: list[Studied]) -> tuple[list[Studied], list[str]]:
    leaves = Counter(label for label, _ in {(each.example.label, each.example.group) for each in photos})
    return [each for each in photos if leaves[each.example.label] >= LEAST_LEAVES], [
        f"Left out the class {label}: it needs {LEAST_LEAVES} different leaves and has {count}."
        for label, count in sorted(leaves.items())
        if count < LEAST_LEAVES
    ]
