"""How long a diagnosis takes, and whether one answer for several photos of a plant is still calibrated.

python -m benchmarks.diagnosis CORPUS
"""

import io
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median
from time import perf_counter

from inference import combine, diagnose, observe, open_photo, shipped_head
from training.corpus import read_manifest


def milliseconds(work, inputs):
    times = []
    for each in inputs:
        started = perf_counter()
        work(each)
        times.append(1000 * (perf_counter() - started))
    return round(median(times))


def jpeg(path, size):
    buffer = io.BytesIO()
    open_photo(path).resize(size).save(buffer, "JPEG", quality=90)
    return buffer.getvalue()


def cold_start(path):
    command = [sys.executable, "-c", "from dashboard.cli import main; main()", "diagnose", path]
    subprocess.run(command, check=True, capture_output=True)


def main(corpus):
    head = shipped_head("tomato")
    test = read_manifest(Path(corpus), "test")
    field = [e for e in test if (e.crop, e.setting) == ("tomato", "field") and e.label in head.labels]
    paths = [example.path for example in field[::16]]
    for size in ((224, 224), (640, 480), (4000, 3000)):
        print(f"{size} JPEG: {milliseconds(diagnose, [jpeg(path, size) for path in paths])} ms")
    print(f"The command, from a cold start: {milliseconds(cold_start, paths[:5])} ms")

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
