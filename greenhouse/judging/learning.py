"""Refits a crop's head on the agronomists' decisions, and goes back to an earlier one."""

from dataclasses import dataclass

import numpy as np

from greenhouse.judging.rejudging import rejudge
from greenhouse.photos.heads import adopt_head, base_head, head_for, load_head, use_head
from greenhouse.photos.pictures import load_observation
from greenhouse.review.learnable import LearnableCase, learnable_cases
from greenhouse.store import Store
from greenhouse.store.promises import promise
from inference import Head, Observation, judge, label_name, measurable
from inference.pixels import Floats
from training.lesson import LEAST_CASES, LEAST_CASES_OF_NEW_CLASS, Lesson

FRAMES_PER_CASE = 4
# The newest, so that learning takes no longer after years than after months.
MOST_CASES = 1500


@dataclass(frozen=True)
class Learned:
    adopted: bool
    sentences: list[str]


def learn(store: Store, crop: str) -> Learned:
    """Starts from the original head and all standing decisions, so an undone one leaves no trace."""
    from training.learning import refit  # scikit-learn is slow to import

    base = base_head(store, crop)
    usable = [
        (embedding, case.label)
        for case in learnable_cases(store, crop)[-MOST_CASES:]
        if (embedding := _case_embedding(store, case, base)) is not None
    ]
    if len(usable) < LEAST_CASES:
        need = f"Learning needs {LEAST_CASES} decided {crop} cases, and there are {len(usable)}"
        return Learned(False, [f"{need}; decide more under Review."])
    embeddings, labels = zip(*usable, strict=True)
    head, lesson = refit(base, np.stack(embeddings), labels)
    if lesson.objection:
        return Learned(False, [f"The model stays as it is, as {lesson.objection}.", *describe(lesson)])
    in_use = head_for(store, crop)
    if in_use.classes == head.classes and np.array_equal(in_use.weights, head.weights):
        return Learned(False, ["The model in use has already learned from these decisions."])
    with store.write() as connection:
        adopt_head(connection, head, "learned", lesson.model_dump_json())
        promise(connection, crop, "rejudge")
    rejudge(store, crop)
    named = [f"It can now name {label_name(label).lower()}." for label in lesson.new_classes]
    return Learned(True, ["The new model is in use.", *describe(lesson), *named])


def describe(lesson: Lesson) -> list[str]:
    return [
        f"Tested on cases that it had not learned from, the refit got {lesson.wrong_after} of "
        f"{lesson.cases} wrong, where the original got {lesson.wrong_before} wrong.",
        f"On {lesson.known_photos} photos of what it already knew, it got {lesson.known_wrong_after} wrong, "
        f"against {lesson.known_wrong_before}.",
        *(
            f"{label_name(label)} has {count} of the {LEAST_CASES_OF_NEW_CLASS} cases that a new class needs."
            for label, count in lesson.waiting_classes.items()
        ),
    ]


def go_back(store: Store, crop: str, head_id: int | None) -> None:
    """Puts a stored head to use, or with None the shipped one."""
    if head_id is not None:
        # One that is damaged is refused.
        load_head(store, head_id, crop)
    with store.write() as connection:
        use_head(connection, crop, head_id)
        promise(connection, crop, "rejudge")
    rejudge(store, crop)


def _case_embedding(store: Store, case: LearnableCase, head: Head) -> Floats | None:
    """The mean of a few of its frames, so that a case counts once. Dark or colourless ones teach nothing."""
    spread = case.picture_ids[:: -(-len(case.picture_ids) // FRAMES_PER_CASE)]
    seen = filter(None, (load_observation(store, picture_id) for picture_id in spread))
    observations = map(Observation.from_bytes, seen)
    embeddings = [each.embedding for each in observations if measurable(each, judge(each, head))]
    return np.mean(embeddings, axis=0, dtype=np.float32) if embeddings else None
