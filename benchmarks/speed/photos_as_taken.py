"""Test photos of the corpus, at the sizes that cameras and phones give."""

import io

import numpy as np
from PIL import Image

from inference import open_photo
from training.corpus import read_manifest

# Gives an enlarged photo the 3 MB or so of a phone's own, and with them its cost of decoding.
GRAIN = 8


def field_photos(corpus, count):
    tomato = [e.path for e in read_manifest(corpus, "test") if e.crop == "tomato" and e.setting != "lab"]
    return tomato[:: len(tomato) // count][:count]


def jpeg(path, size):
    pixels = np.asarray(open_photo(path).resize(size), np.int16)
    grain = np.random.default_rng(0).integers(-GRAIN, GRAIN + 1, (*pixels.shape[:2], 1), np.int16)
    buffer = io.BytesIO()
    Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8)).save(buffer, "JPEG", quality=92)
    return buffer.getvalue()
