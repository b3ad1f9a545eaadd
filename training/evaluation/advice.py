"""Says which photos would improve the model most."""

from inference.cards import label_name
from training.evaluation.report import Section
from training.evaluation.scores import NO_ANSWER

ENOUGH_PHOTOS = 20
GOOD_ENOUGH = 0.9


def photos_to_collect(section: Section, labels: tuple[str, ...]) -> list[str]:
    advice = []
    rows = [
        (score, row) for score, row in zip(section.classes, section.confusion, strict=True) if score.photos
    ]
    for score, row in sorted(rows, key=lambda pair: pair[0].right / pair[0].photos)[:3]:
        if score.right < GOOD_ENOUGH * score.photos:
            times, other = max(
                (n, c.label) for n, c in zip(row, section.classes, strict=True) if c is not score
            )
            kind = "closer up" if other == NO_ANSWER else f"beside {label_name(other).lower()}"
            advice.append(
                f"{label_name(score.label)}, {kind}: {times} of its {score.photos} photos "
                f"were taken for {label_name(other).lower()}."
            )
    counts = {score.label: score.photos for score in section.classes}
    if few := [label_name(label).lower() for label in labels if counts.get(label, 0) < ENOUGH_PHOTOS]:
        advice.append(
            f"Any photos of {', '.join(few)}: under {ENOUGH_PHOTOS} of a class say little about it."
        )
    return advice
