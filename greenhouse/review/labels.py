"""The classes that a decision can name."""

import sqlalchemy as sa

from greenhouse.errors import LeafwatchError
from greenhouse.photos.decisions import KIND_NAMES
from greenhouse.photos.heads import head_for
from greenhouse.store import Store
from greenhouse.store.review_schema import cases, decisions
from inference.cards import label_name
from inference.heads import DECLINED, UnknownCropError
from training.folders import as_label

MAX_LABEL = 60


def known_labels(store: Store, crop: str) -> list[str]:
    """The model's classes by name, then those that were typed here, oldest first."""
    try:
        own = sorted(head_for(store, crop).labels)
    except UnknownCropError:
        own = []
    query = (
        sa.select(decisions.c.label, decisions.c.second_label)
        .join(cases, cases.c.decision_id == decisions.c.id)
        .where(cases.c.crop == crop)
        .group_by(decisions.c.label, decisions.c.second_label)
        .order_by(sa.func.min(decisions.c.id))
    )
    with store.read() as connection:
        typed = [label for row in connection.execute(query) for label in row if label]
    return list(dict.fromkeys(own + typed))


def label_for(text: str, crop: str, known: list[str]) -> str:
    """One spelling for a class however it is typed, and the one that `leafwatch train` reads back."""
    label = as_label(text)
    for candidate in known:
        names = (candidate, as_label(label_name(candidate)), f"{as_label(crop)}_{candidate}")
        if label in names:
            return candidate
    label = label.removeprefix(f"{as_label(crop)}_")
    if not 0 < len(label) <= MAX_LABEL:
        raise LeafwatchError(f"A class needs a name of 1 to {MAX_LABEL} letters or digits; type another.")
    if label in (*DECLINED, *KIND_NAMES):
        raise LeafwatchError(f"{label_name(label)!r} cannot be the name of a class; type another.")
    return label


def completed(text: str, known: list[str]) -> str:
    """The known class that `text` is the start of, or the start of a word of. Other text stays as it is."""
    typed = as_label(text)
    if not typed or typed in known:
        return text
    fitting = [label for label in known if label.startswith(typed)] or [
        label for label in known if f"_{typed}" in label
    ]
    if len(fitting) > 1:
        names = " or ".join(label_name(label).lower() for label in fitting)
        raise LeafwatchError(f"{text!r} could be {names}; type a little more.")
    return fitting[0] if fitting else text
