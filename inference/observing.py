"""Runs the model on a photo and measures it."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from inference.backbone import Backbone, load_backbone
from inference.brown import brown_percent
from inference.close_up import suspect_part
from inference.observation import LESION, Observation
from inference.photos import PhotoSource, open_photo
from inference.pixels import Floats, Pixels, scaled_to_fit, squash
from inference.quality import find_flaws, is_blank

MASK_SIZE = 640
LEAST_LEAF_SHARE = 0.002


def observe(
    source: PhotoSource,
    backbone: Backbone | None = None,
    look_again: Callable[[Observation], bool] = lambda _whole: True,
) -> Observation:
    """The slow part of a diagnosis, and the same for every crop. Raises `UnreadablePhotoError`.

    `look_again` can spare the second look at a suspect part, where no other head will judge the photo.
    """
    photo = open_photo(source)
    graph, gate = backbone or load_backbone()
    pixels = squash(photo)
    features = graph.run(pixels)
    mask = _likeliest(features.mask, scaled_to_fit(photo.size, MASK_SIZE))
    leaf_area = int(np.count_nonzero(mask))
    leaf_share = leaf_area / mask.size
    has_leaf = gate.sees_plant(features.embedding) and leaf_share >= LEAST_LEAF_SHARE and not is_blank(pixels)
    flaws = find_flaws(pixels, leaf_share)
    has_colour = leaf_share >= LEAST_LEAF_SHARE and "colourless" not in flaws
    lesion_percent = 100 * int(np.count_nonzero(mask == LESION)) / leaf_area if has_colour else None
    whole = Observation(
        model=gate.model,
        embedding=features.embedding.astype(np.float16),
        mask=mask,
        attention=features.attention.astype(np.float16),
        has_leaf=has_leaf,
        flaws=flaws,
        lesion_percent=lesion_percent,
        brown_percent=brown_percent(photo),
    )
    part = suspect_part(photo, features.mask) if has_leaf and not flaws else None
    if part is None or not look_again(whole):
        return whole
    return replace(whole, close_up=graph.run(squash(part)).embedding.astype(np.float16))


def _likeliest(logits: Floats, size: tuple[int, int]) -> Pixels:
    """Enlarging the scores, and not the classes, keeps the outlines smooth."""
    background, leaf, lesion = (cv2.resize(plane, size) for plane in cv2.split(logits))
    on_leaf = np.maximum(leaf, lesion) > background
    return np.add(on_leaf, on_leaf & (lesion > leaf), dtype=np.uint8)
