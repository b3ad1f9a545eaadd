"""Decisions for the model to learn from."""

import hashlib
import os
import pickle
from pathlib import Path

from greenhouse.judging.uploads import save_upload
from greenhouse.photos.decisions import Finding
from greenhouse.review.deciding import Reviewer
from greenhouse.review.queue import get_case
from greenhouse.review.separating import ask_second_opinion
from training import learning

REFITS = "LEAFWATCH_TEST_REFITS"
_refit = learning.refit


def remembered_refit(base, embeddings, labels):
    """The real fit, which is slow and touches no store, done once for each lesson in any process."""
    lesson = hashlib.sha256(base.weights.tobytes() + embeddings.tobytes() + repr(labels).encode())
    file = Path(os.environ[REFITS], lesson.hexdigest())
    if not file.exists():
        file.write_bytes(pickle.dumps(_refit(base, embeddings, labels)))
    return pickle.loads(file.read_bytes())


def stripes(corpus):
    """Photos unlike any tomato class, which play a disorder that only this greenhouse has."""
    return corpus.paths(crop="rice", label="tungro")


def decide(store, paths, label):
    pictures = [save_upload(store, path, path.name, "tomato") for path in paths]
    cases = [get_case(store, ask_second_opinion(store, picture.id)) for picture in pictures]
    Reviewer(store, "Ana").decide(cases, Finding(label=label))
