"""Figures on the mistakes that cost most, on photos that are not of a head's classes, and on the masks."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from inference.backbone import Backbone
from inference.heads import Head
from inference.observation import LEAF, LESION, Observation
from inference.observing import observe
from inference.photos import open_photo
from inference.pixels import Pixels
from inference.results import HEALTHY, Policy
from training.corpus import DISEASED, Example
from training.evaluation.answers import Observed, answer
from training.evaluation.intervals import share
from training.evaluation.report import Answer, Figure
from training.progress import each_photo

SPOILERS: dict[str, Callable[[Image.Image], Image.Image]] = {
    "Dim": lambda photo: ImageEnhance.Brightness(photo).enhance(0.35),
    "Blurred": lambda photo: photo.filter(ImageFilter.GaussianBlur(max(photo.size) / 150)),
    "Magenta-lit": lambda photo: photo.convert("RGB", (1.1, 0, 0, 0, 0, 0.55, 0, 0, 0, 0, 1.1, 0)),
}


def rate(name: str, hits: Sequence[bool]) -> Iterator[Figure]:
    if hits:
        yield Figure(name=name, value=str(share(sum(hits), len(hits))), photos=len(hits))


def verdict_figures(observed: Sequence[Observed], head: Head, policy: Policy) -> Iterator[Figure]:
    def answers(wanted: Callable[[Example], bool]) -> list[Answer]:
        return [answer(example, observation, head) for example, observation in observed if wanted(example)]

    def sure(each: Answer) -> bool:
        return each.is_confident(policy)

    own = answers(lambda example: example.crop == head.crop)
    if HEALTHY in head.labels:
        sick, healthy = [a for a in own if a.truth != HEALTHY], [a for a in own if a.truth == HEALTHY]
        yield from rate(
            "Sick leaves confidently called healthy", [sure(a) and a.missed_infection for a in sick]
        )
        yield from rate("Healthy leaves confidently called sick", [sure(a) and not a.right for a in healthy])
    outside = [a for a in own if a.truth not in (*head.labels, DISEASED)]
    yield from rate("Disorders outside the classes given a confident name", list(map(sure, outside)))
    others = answers(lambda example: example.crop == "other")
    yield from rate("Other plants given a confident diagnosis", list(map(sure, others)))
    scenes = answers(lambda example: example.crop == "none")
    yield from rate("Photos with no plant that get “no leaf”", [a.label is None for a in scenes])
    yield from rate("Leaves that get “no leaf”", [a.label is None for a in own])


def spoiled_figures(examples: Sequence[Example], head: Head, backbone: Backbone) -> Iterator[Figure]:
    def wrong_and_sure(job: tuple[Example, str]) -> bool:
        example, spoiler = job
        given = answer(example, observe(SPOILERS[spoiler](open_photo(example.path)), backbone), head)
        return given.is_confident(head.policy) and not given.right

    field = [e for e in examples if (e.crop, e.setting) == (head.crop, "field") and e.label in head.labels]
    for spoiler in SPOILERS:
        hits = list(each_photo(wrong_and_sure, [(example, spoiler) for example in field], spoiler))
        yield from rate(f"{spoiler} copies of field photos, confident and wrong", hits)


def mask_figures(observed: Sequence[Observed]) -> Iterator[Figure]:
    field = [
        _both_masks(example, seen)
        for example, seen in observed
        if example.mask and example.setting == "field"
    ]
    if field:
        both = sum(np.count_nonzero((true == LESION) & (found == LESION)) for true, found in field)
        either = sum(np.count_nonzero((true == LESION) | (found == LESION)) for true, found in field)
        yield Figure(
            name="Lesion outline on field photos, IoU", value=f"{both / either:.2f}", photos=len(field)
        )
    errors = [
        abs((seen.lesion_percent or 0) - 100 * (true == LESION).sum() / np.isin(true, (LEAF, LESION)).sum())
        for example, seen in observed
        if example.mask and example.setting == "lab"
        for true, _ in [_both_masks(example, seen)]
    ]
    if errors:
        name = "Mean error of lesion share on lab photos"
        yield Figure(name=name, value=f"{fmean(errors):.1f} points", photos=len(errors))
    yield from rate(
        "Healthy foliage in the field or greenhouse that reads under 2% lesion",
        [
            seen.lesion_percent < 2
            for example, seen in observed
            if example.label == HEALTHY
            and example.setting != "lab"
            and seen.has_leaf
            and seen.lesion_percent is not None
        ],
    )


def _both_masks(example: Example, observation: Observation) -> tuple[Pixels, Pixels]:
    assert example.mask
    with Image.open(example.mask) as true:
        found = Image.fromarray(observation.mask).resize(true.size, Image.Resampling.NEAREST)
        return np.asarray(true), np.asarray(found)
