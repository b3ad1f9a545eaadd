"""Checks whether something other than the leaf gives the class away."""

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import recall_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from inference.pixels import Floats, Pixels

# The part of the way from chance to perfect that a clue must get to be worth a warning.
SUSPICIOUS = 0.3


def clues(pixels: Pixels) -> dict[str, Floats]:
    """What can be told without looking at the leaf."""
    corners = [
        pixels[rows, columns] for rows in (np.s_[:16], np.s_[-16:]) for columns in (np.s_[:16], np.s_[-16:])
    ]
    ground = np.concatenate(corners).reshape(-1, 3)
    return {
        "brightness": np.array([pixels.mean()], dtype=np.float32),
        "the background": np.concatenate([np.median(ground, axis=0), ground.std(axis=0)]).astype(np.float32),
    }


def shortcut_warnings(
    photos: list[dict[str, Floats]], labels: NDArray[np.str_], groups: NDArray[np.str_]
) -> list[str]:
    chance = 1 / len(set(labels))
    warnings = []
    for clue in photos[0]:
        guesses = cross_val_predict(
            ExtraTreesClassifier(50, min_samples_leaf=2, class_weight="balanced", random_state=0),
            np.stack([photo[clue] for photo in photos]),
            labels,
            groups=groups,
            cv=GroupKFold(min(5, len(set(groups))), shuffle=True, random_state=0),
        )
        score = recall_score(labels, guesses, average="macro", zero_division=0)
        if score - chance >= SUSPICIOUS * (1 - chance):
            warnings.append(
                f"{clue.capitalize()} alone names the class of {score:.0%} of the photos, where chance gets "
                f"{chance:.0%}. The model may learn that in place of the leaf; "
                "photograph every class in the same places and light."
            )
    return warnings
