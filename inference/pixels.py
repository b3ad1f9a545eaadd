"""The one preprocessing, shared by training and serving. The graph itself scales the values."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

INPUT_SIZE = 224

Pixels = NDArray[np.uint8]
Floats = NDArray[np.float32]


def squash(photo: Image.Image, size: int = INPUT_SIZE) -> Pixels:
    """The whole photo as a square of RGB bytes. Cropping would hide its edges from the masks."""
    return np.asarray(photo.resize((size, size), Image.Resampling.BICUBIC, reducing_gap=2))


def scaled_to_fit(size: tuple[int, int], longest: int) -> tuple[int, int]:
    """`size` in the same proportions, with no side over `longest`."""
    scale = min(1, longest / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))
