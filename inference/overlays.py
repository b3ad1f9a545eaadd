"""Draws what the model saw on the photo."""

import cv2
import numpy as np
from PIL import Image

from inference.observation import BACKGROUND, LESION, Observation

LEAF_COLOUR = (255, 255, 255)
LESION_COLOUR = (255, 40, 130)  # a pink that no leaf or lesion has


def outlined(photo: Image.Image, observation: Observation) -> Image.Image:
    """Leaves outlined thinly in white, lesions boldly in pink."""
    canvas = np.array(photo)
    stroke = max(1, round(max(photo.size) / 500))
    for region, colour, width in (
        (observation.mask != BACKGROUND, LEAF_COLOUR, stroke),
        (observation.mask == LESION, LESION_COLOUR, stroke + 1),
    ):
        smooth = (cv2.resize(region.astype(np.float32), photo.size) > 0.5).astype(np.uint8)
        contours, _ = cv2.findContours(smooth, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        cv2.drawContours(canvas, contours, -1, colour, width, cv2.LINE_AA)
    return Image.fromarray(canvas)


def heat_map(photo: Image.Image, observation: Observation) -> Image.Image:
    """The photo in grey, glowing where the model looked most."""
    attention = cv2.GaussianBlur(observation.attention.astype(np.float32), (0, 0), 0.7)
    heat = cv2.resize(attention / attention.max(), photo.size, interpolation=cv2.INTER_CUBIC).clip(0, 1)
    glow = cv2.applyColorMap((255 * heat).astype(np.uint8), cv2.COLORMAP_INFERNO)[:, :, ::-1]
    return Image.blend(photo.convert("L").convert("RGB"), Image.fromarray(glow), 0.55)
