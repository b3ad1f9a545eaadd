"""One view as a fixed camera would see it through the days: other light, noise, JPEG and a little sway."""

import io

import cv2
import numpy as np
from PIL import Image


def retaken(photo, seed):
    rng = np.random.default_rng(seed)
    pixels = np.asarray(photo.convert("RGB").resize((640, 480)), np.float32) / 255
    rows, columns = np.indices(pixels.shape[:2], np.float32)
    right, down = (
        rng.uniform(-4, 4) + cv2.resize(rng.uniform(-3, 3, (3, 4)), (640, 480), interpolation=cv2.INTER_CUBIC)
        for _ in range(2)
    )
    places = (columns + right).astype(np.float32), (rows + down).astype(np.float32)
    pixels = cv2.remap(pixels, *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    slant = 1 + rng.uniform(-0.3, 0.3) * (columns / 640 - 0.5) + rng.uniform(-0.3, 0.3) * (rows / 480 - 0.5)
    warmth = rng.uniform(-0.07, 0.07)
    light = rng.uniform(0.65, 1.15) * slant[..., None] * (1 + warmth, 1, 1 - warmth)
    exposed = 255 * (pixels * light) ** rng.uniform(0.9, 1.1) + rng.normal(0, rng.uniform(1, 5), pixels.shape)
    buffer = io.BytesIO()
    Image.fromarray(exposed.clip(0, 255).astype(np.uint8)).save(
        buffer, "JPEG", quality=int(rng.integers(65, 93))
    )
    return buffer.getvalue()


def with_lesion(photo, seed, radius=7):
    """One brown spot somewhere on the green, with its radius in the pixels of a 640 x 480 frame."""
    pixels = np.array(photo.convert("RGB").resize((640, 480)))
    red, green, blue = np.moveaxis(cv2.blur(pixels, (3, 3)).astype(float), 2, 0)
    greenness = cv2.erode((green - np.maximum(red, blue)) / (green + 30), np.ones((15, 15)))[30:-30, 30:-30]
    places = np.argwhere(greenness >= np.percentile(greenness, 85)) + 30
    row, column = np.random.default_rng(seed).choice(places).tolist()
    cv2.circle(pixels, (column, row), radius, (104, 76, 48), -1, cv2.LINE_AA)
    return Image.fromarray(pixels)
