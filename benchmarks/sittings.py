"""Whether one answer for several photos of a plant is still calibrated.

python -m benchmarks.sittings CORPUS
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from inference import combine, observe, shipped_head
from training.corpus import read_manifest


def main(corpus):
    head = shipped_head("tomato")
    test = read_manifest(Path(corpus), "test")
    field = [e for e in test if (e.crop, e.setting) == ("tomato", "field") and e.label in head.labels]
    plants = defaultdict(list)
    for example in field:
        plants[example.group, example.label].append(example.path)
    answers = [
        (combine(list(map(observe, photos)), head), label)
        for (_, label), photos in plants.items()
        if len(photos) > 1
    ]
    sure = [answer.label == label for answer, label in answers if answer.outcome == "confident"]
    print(
        f"{len(answers)} sittings combined: mean confidence {fmean(a.confidence for a, _ in answers):.0%}, "
        f"right {fmean(a.label == label for a, label in answers):.0%}; "
        f"{sum(sure)} of {len(sure)} confident answers right"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
