"""Picks the part of a wide view that deserves a second look. At 224 px, a lesion in a canopy is a speck."""

import cv2
import numpy as np
from PIL import Image

from inference.observation import LESION
from inference.pixels import INPUT_SIZE, Floats
from inference.verdict import softmax

PART = 0.3  # of the photo's shorter side
FAINTEST = 0.003  # the chance of lesion, averaged over a speck, that is worth a look
PLAIN_TO_SEE = 0.03  # the share of the picture from which lesions need no closer look


def suspect_part(photo: Image.Image, mask_logits: Floats) -> Image.Image | None:
    """None when nothing is suspect, or when the photo has no more detail than the model has already seen."""
    if min(photo.size) < 2 * INPUT_SIZE:
        return None
    chance = cv2.GaussianBlur(softmax(mask_logits)[:, :, LESION], (0, 0), 1.5)
    if chance.max() < FAINTEST or chance.mean() > PLAIN_TO_SEE:
        return None
    row, column = np.unravel_index(chance.argmax(), chance.shape)
    side = round(PART * min(photo.size))
    left = int(np.clip((column + 0.5) / chance.shape[1] * photo.width - side / 2, 0, photo.width - side))
    top = int(np.clip((row + 0.5) / chance.shape[0] * photo.height - side / 2, 0, photo.height - side))
    return photo.crop((left, top, left + side, top + side))
