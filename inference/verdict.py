"""Decides what to say about what was observed, and whether to hand it to a person."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inference import reasons
from inference.heads import DECLINED, OTHER_PLANT, UNLISTED, Head
from inference.observation import Observation
from inference.results import HEALTHY, Diagnosis, Guess, Policy

DECLINE_FROM = 0.25  # the chance of another crop or an unlisted disorder that withholds a verdict
TORN_FROM = 0.12  # the runner-up's chance that makes it worth naming
TIED_FROM = 0.3
CLOSE_UP_FROM = 0.8  # the chance that one part of a wide view is sick that withholds "healthy"
LAB_ONLY_CEILING = 0.5
MOST_LESION_WHEN_HEALTHY = 3.0  # percent


def softmax(logits: NDArray[Any]) -> NDArray[np.float64]:
    powers = np.exp(logits.astype(np.float64) - logits.max(axis=-1, keepdims=True))
    chances: NDArray[np.float64] = powers / powers.sum(axis=-1, keepdims=True)
    return chances


def evidence(top_chance: NDArray[Any] | float, nearness: NDArray[Any] | float) -> NDArray[np.float64]:
    """What a head's calibration weighs, along the last axis."""
    chance = np.clip(top_chance, 1e-6, 1 - 1e-6)
    return np.stack([np.log(chance / (1 - chance)), nearness, np.ones_like(chance)], axis=-1)


def calibrated(weighed: NDArray[np.float64], calibration: Sequence[float]) -> NDArray[np.float64]:
    """The chance that the best guess is right, from its `evidence`."""
    confidence: NDArray[np.float64] = 1 / (1 + np.exp(-weighed @ np.asarray(calibration)))
    return confidence


def shows_leaf(observation: Observation, head: Head) -> bool:
    """The gate may not know a crop's leaves, such as mango's dry ones, where the crop's own head does."""
    if observation.model != head.model:
        raise ValueError(f"The {head.crop} head was fitted to another model; fit it again.")
    return observation.has_leaf or (
        set(observation.flaws) <= {"far"}
        and float(head.nearness(observation.embedding)) >= head.least_nearness
        and _chances(observation.embedding[None], head).get(OTHER_PLANT, 0) < DECLINE_FROM
    )


def measurable(observation: Observation, diagnosis: Diagnosis) -> bool:
    """Whether it may enter a trend and the review queue: it got an answer, and its colours are true."""
    return diagnosis.label is not None and observation.true_colours


def judge(observation: Observation, head: Head, policy: Policy | None = None) -> Diagnosis:
    """The quick part of a diagnosis. `policy` defaults to the head's own."""
    policy = policy or head.policy
    whole = _judge_together([observation], head, policy)
    if whole.label == HEALTHY and observation.close_up is not None:
        chances = _chances(observation.close_up[None], head)
        if 1 - chances[HEALTHY] - chances.get(OTHER_PLANT, 0) >= CLOSE_UP_FROM:
            # Confidence was calibrated on whole photos, so a part can raise a doubt but not settle it.
            part = _judge_together([replace(observation, embedding=observation.close_up)], head, policy)
            return replace(part, outcome="review", reasons=(reasons.CLOSE_UP,))
    return whole


def combine(observations: Sequence[Observation], head: Head, policy: Policy | None = None) -> Diagnosis:
    """One answer for several photos of one plant. Poor photos count only when there are no better ones."""
    policy = policy or head.policy
    leaves = [each for each in observations if shows_leaf(each, head)]
    usable = [each for each in leaves if not each.flaws] or leaves or observations[:1]
    together = _judge_together(usable, head, policy)
    alone = [judge(each, head, policy) for each in usable]
    # Healthy leaves must not outvote a sick one, nor one disease hide another.
    dissent = [each for each in alone if each.label != together.label]
    if together.label == HEALTHY:
        disputed = bool(dissent)
    else:
        disputed = any(each.outcome == "confident" and each.label != HEALTHY for each in dissent)
    if disputed:
        return replace(together, outcome="review", reasons=(reasons.PHOTOS_DISAGREE, *together.reasons))
    return together


def _judge_together(observations: Sequence[Observation], head: Head, policy: Policy) -> Diagnosis:
    flaws = list(dict.fromkeys(flaw for each in observations for flaw in each.flaws))
    measured = Diagnosis(
        outcome="no_leaf",
        crop=head.crop,
        lesion_percent=_mean([each.lesion_percent for each in observations]),
        brown_percent=_mean([each.brown_percent for each in observations]),
        model=f"{head.model}/{head.version}",
    )
    if not shows_leaf(observations[0], head):
        why = reasons.FLAWS["dark"] if "dark" in flaws else reasons.NO_LEAF
        return replace(measured, lesion_percent=None, reasons=(why,))

    embeddings = np.stack([each.embedding for each in observations])
    chances = _chances(embeddings, head)
    nearness = float(head.nearness(embeddings).mean())
    ranked = sorted((name for name in chances if name not in DECLINED), key=chances.__getitem__, reverse=True)
    label = ranked[0]
    confidence = float(calibrated(evidence(chances[label], nearness), head.calibration))

    if chances[ranked[1]] >= TIED_FROM:
        # Looking familiar cannot settle which of two known classes it is.
        confidence = min(confidence, chances[label])

    doubts = [reasons.FLAWS[flaw] for flaw in flaws]
    if chances.get(OTHER_PLANT, 0) >= DECLINE_FROM:
        doubts.append(reasons.another_crop(head.crop))
    elif chances.get(UNLISTED, 0) >= DECLINE_FROM or nearness < head.least_nearness:
        doubts.append(reasons.UNFAMILIAR)
    if label in head.lab_only and nearness < head.lab_nearness:
        confidence = min(confidence, LAB_ONLY_CEILING)
        doubts.append(reasons.lab_only(label))
    if label == HEALTHY and any(
        (each.lesion_percent or 0) > MOST_LESION_WHEN_HEALTHY for each in observations
    ):
        doubts.append(reasons.LESIONS_ON_HEALTHY)

    top = _top_three(ranked, chances, confidence)
    if top[0].probability < policy.bar(label):
        if top[1].probability >= TORN_FROM:
            doubts.append(reasons.torn(label, top[1].label))
        elif not doubts:
            doubts.append(reasons.faint(label))
    return replace(
        measured,
        outcome="review" if doubts else "confident",
        label=label,
        confidence=top[0].probability,
        top=top,
        reasons=tuple(doubts),
    )


def _chances(embeddings: NDArray[Any], head: Head) -> dict[str, float]:
    """Photos of one plant share their mistakes, so their scores are averaged and not added."""
    return dict(zip(head.classes, softmax(head.logits(embeddings).mean(axis=0)).tolist(), strict=True))


def _top_three(ranked: list[str], chances: dict[str, float], confidence: float) -> tuple[Guess, ...]:
    """The best guess gets the calibrated confidence; the others share the rest as the head would."""
    rest = sum(chance for name, chance in chances.items() if name != ranked[0]) or 1
    shares = [min(confidence, (1 - confidence) * chances[name] / rest) for name in ranked[1:3]]
    return tuple(Guess(name, round(p, 4)) for name, p in zip(ranked, [confidence, *shares], strict=False))


def _mean(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), 4) if known else None
