"""What is known about each photo and each pixel, as the set of classes that it may belong to."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from inference.results import HEALTHY
from training.corpus import DISEASED, Example

# A pixel's possibilities, as bits in the order of the mask's channels.
BACKGROUND, LEAF, LESION = 1, 2, 4
ANYTHING = BACKGROUND | LEAF | LESION
MASK_FILE_VALUES = np.array([BACKGROUND, LEAF, LESION, BACKGROUND | LEAF], dtype=np.uint8)


def joint_classes(examples: Sequence[Example]) -> list[tuple[str, str]]:
    return sorted({(example.crop, example.label) for example in examples if example.label != DISEASED})


def possible_classes(example: Example, classes: Sequence[tuple[str, str]]) -> list[bool]:
    if example.label != DISEASED:
        return [pair == (example.crop, example.label) for pair in classes]
    return [
        example.crop in (crop, "mixed") and crop != "none" and label != HEALTHY for crop, label in classes
    ]


def possible_pixels(example: Example, pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """No field photo has a leaf outline, so plain colours stand in: vivid green is leaf, sky blue is not."""
    size = pixels.shape[:2]
    if example.crop == "none":
        return np.full(size, BACKGROUND, dtype=np.uint8)
    possible = np.full(size, BACKGROUND | LEAF if example.label == HEALTHY else ANYTHING, dtype=np.uint8)
    if example.mask:
        with Image.open(example.mask) as mask:
            possible = MASK_FILE_VALUES[np.asarray(mask.resize(size, Image.Resampling.NEAREST))]
    red, green, blue = np.moveaxis(pixels.astype(np.float32), 2, 0)
    foliage = (green > 1.08 * red) & (green > 1.12 * blue) & (green > 40)
    white = (red > 190) & (green > 190) & (blue >= green)
    not_leaf = (green < 0.85 * red) | (green < 0.9 * blue) | (pixels.max(axis=2) < 18) | white
    narrowed = possible & np.select([foliage, not_leaf], [LEAF | LESION, BACKGROUND | LESION], ANYTHING)
    return np.where(narrowed > 0, narrowed, possible).astype(np.uint8)
