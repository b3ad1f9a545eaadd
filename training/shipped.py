"""Fits the gate and the shipped crops' heads on the int8 graph's own embeddings."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from inference.backbone import GATE_FILE, GRAPH_FILE, Gate, Graph
from inference.heads import HEAD_SUFFIX, OTHER_PLANT, Head
from inference.packing import pack
from inference.photos import open_photo
from inference.pixels import Floats, squash
from training.calibration import calibrate, cross_validate
from training.corpus import DISEASED, HEAD_ONLY_CROPS, Example, is_typical
from training.fitting import Embedded, fit_linear, fit_uncalibrated
from training.progress import each_photo

NOT_CROPS = ("mixed", "none", "other")
FIELD_WEIGHT = 3.0
NOTICES = {
    "rice": "Common rice diseases are missing from this list: sheath blight, leaf scald, narrow brown spot, "
    "neck blast and others. A leaf with one of those may be given a wrong name.",
    "mango": "The mango model is for non-commercial use only (MangoLeafBD, CC BY-NC 3.0). "
    "It has seen only single leaves on a plain ground, so photograph them that way.",
}


def embed(examples: Sequence[Example], graph: Graph) -> Floats:
    def one(example: Example) -> Floats:
        return graph.run(squash(open_photo(example.path))).embedding

    return np.stack(list(each_photo(one, examples, "Embedding")))


def write_heads(examples: Sequence[Example], embeddings: Floats, set_aside: set[str], folder: Path) -> None:
    model = hashlib.sha256((folder / GRAPH_FILE).read_bytes()).hexdigest()[:10]
    crops = np.array([example.crop for example in examples])
    photos = Embedded(
        embeddings=embeddings,
        labels=np.array([example.label for example in examples]),
        groups=np.array([example.group for example in examples]),
        weights=np.array([FIELD_WEIGHT if example.setting == "field" else 1.0 for example in examples]),
        unseen=np.array([example.group in set_aside for example in examples]),
        typical=np.array([is_typical(example) for example in examples]),
    )
    shareable = ~np.isin(crops, list(HEAD_ONLY_CROPS))
    gate = _fit_gate(replace(photos, labels=np.where(crops == "none", "no plant", "plant"))[shareable], model)
    (folder / GATE_FILE).write_bytes(pack(gate._asdict()))

    # Other plants and scenes are varied, so all count; a few of each other crop are enough.
    sampled = shareable & (np.arange(len(crops)) % 6 == 0)
    for crop in sorted(set(crops.tolist()) - set(NOT_CROPS)):
        own = (crops == crop) & (photos.labels != DISEASED)
        others = np.isin(crops, ["other", "none"]) | (sampled & ~np.isin(crops, [crop, *NOT_CROPS]))
        relabelled = replace(photos, labels=np.where(own, photos.labels, OTHER_PLANT))
        if crop in HEAD_ONLY_CROPS:  # to this crop's head, all else is as new as its own photos are
            relabelled = replace(relabelled, unseen=np.ones(len(crops), dtype=bool))
        head = _fit_head(relabelled[own | others], crop, model)
        (folder / f"{crop}{HEAD_SUFFIX}").write_bytes(head.to_bytes())


def _fit_gate(photos: Embedded, model: str) -> Gate:
    plant = photos.labels == "plant"
    _, weights, bias = fit_linear(replace(photos, weights=np.where(plant, 1, plant.sum() / (~plant).sum())))
    return Gate(model, weights[1] - weights[0], float(bias[1] - bias[0]))


def _fit_head(photos: Embedded, crop: str, model: str) -> Head:
    fit = partial(fit_uncalibrated, crop=crop, model=model)
    return replace(calibrate(fit(photos), cross_validate(photos, fit)), notice=NOTICES.get(crop, ""))
