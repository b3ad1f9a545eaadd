"""How far do a new farm's decisions cut the errors on its other photos?

python -m benchmarks.learning_curve CORPUS SOURCE FOLDER, where FOLDER holds a model built without SOURCE.
"""

import sys
from pathlib import Path
from time import perf_counter

import numpy as np

from inference.backbone import GRAPH_FILE, Graph
from inference.heads import shipped_head
from training.corpus import read_manifest
from training.learning import refit
from training.shipped import embed

DECISIONS = (10, 25, 50, 100)
REPEATS = 3


def errors(head, embeddings, labels):
    named = np.isin(head.classes, head.labels)
    return np.mean(np.array(head.labels)[head.logits(embeddings)[:, named].argmax(axis=1)] != labels)


def main(corpus, source, folder):
    base, classes = shipped_head("tomato", Path(folder)), shipped_head("tomato").labels
    everything = read_manifest(Path(corpus), "train") + read_manifest(Path(corpus), "test")
    farm = [e for e in everything if (e.source, e.crop) == (source, "tomato") and e.label in classes]
    embeddings = embed(farm, Graph(Path(folder) / GRAPH_FILE))
    labels, groups = np.array([e.label for e in farm]), np.array([e.group for e in farm])
    print("decisions  errors before  after  in classes it knew: before  after  adopted  seconds")
    for count in DECISIONS:
        runs = []
        for seed in range(REPEATS):
            rng = np.random.default_rng(seed)
            # Half of the leaves are decided on and the other half judged, so no leaf is on both sides.
            deciding = np.isin(groups, rng.permutation(np.unique(groups))[::2])
            decided = rng.permutation(np.flatnonzero(deciding))[:count]
            started = perf_counter()
            head, lesson = refit(base, embeddings[decided], labels[decided].tolist())
            seconds = perf_counter() - started
            in_use = base if lesson.objection else head
            judged = (~deciding, ~deciding & np.isin(labels, base.labels))
            rates = [
                errors(each, embeddings[rows], labels[rows]) for rows in judged for each in (base, in_use)
            ]
            runs.append([*rates, in_use is head, seconds])
        print(
            "{:9}  {:13.0%}  {:5.0%}  {:26.0%}  {:5.0%}  {:7.0%}  {:7.1f}".format(
                count, *np.mean(runs, axis=0)
            )
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
