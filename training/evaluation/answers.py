"""Puts labelled photos through the same steps as `diagnose`, and reports on the answers."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from inference.heads import Head
from inference.observation import Observation
from inference.results import HEALTHY, Policy
from inference.verdict import judge, softmax
from training.corpus import Example, is_typical
from training.evaluation.alternatives import alternative_labels
from training.evaluation.report import Answer, Section
from training.evaluation.scores import summarise

Observed = tuple[Example, Observation]

NO_THRESHOLD = Policy(threshold=0, healthy_threshold=0)
ALL = "All photos"
SETTINGS = {"field": "Field photos", "lab": "Lab photos", "canopy": "Greenhouse canopies"}


def answer(example: Example, observation: Observation, head: Head) -> Answer:
    diagnosis = judge(observation, head, NO_THRESHOLD)
    chances = dict(zip(head.classes, softmax(head.logits(observation.embedding)), strict=True))
    healthy = chances.get(HEALTHY, 0) / sum(chances[label] for label in head.labels)
    return Answer(
        file=f"{example.path.parent.name}/{example.path.name}",
        group=example.group,
        truth=example.label,
        label=diagnosis.label,
        confidence=diagnosis.confidence or 0,
        sick_chance=round(1 - healthy, 6),
        withheld=diagnosis.outcome != "confident",
    )


def section(name: str, observed: Sequence[Observed], head: Head, policy: Policy) -> Section:
    embeddings = np.stack([observation.embedding for _, observation in observed])
    alternatives = {
        model: fmean(label == example.label for label, (example, _) in zip(labels, observed, strict=True))
        for model, labels in alternative_labels(head, embeddings).items()
    }
    return summarise(name, [answer(*pair, head) for pair in observed], policy, alternatives)


def sections(observed: Sequence[Observed], head: Head, policy: Policy) -> list[Section]:
    """One for each setting that the photos of the head's classes were taken in."""
    known = [pair for pair in observed if pair[0].crop == head.crop and pair[0].label in head.labels]
    settings = dict.fromkeys([*SETTINGS, *(example.setting for example, _ in known)])
    parts = {
        SETTINGS.get(setting, setting.capitalize() or ALL): taken
        for setting in settings
        if (taken := [pair for pair in known if pair[0].setting == setting])
    }
    if len(parts) > 1 and all(is_typical(example) for example, _ in known):
        parts = {ALL: known} | parts
    return [section(name, taken, head, policy) for name, taken in parts.items()]
