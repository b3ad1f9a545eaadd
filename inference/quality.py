"""Finds what is wrong with a photo as a photo, whatever it shows."""

from typing import Literal

import cv2
import numpy as np

from inference.pixels import Pixels

Flaw = Literal["dark", "colourless", "lamp", "blurred", "far"]

DARK_HIGHLIGHTS = 70  # of 255
LEAST_COLOUR = 5  # of 255, between a pixel's strongest and weakest channel
LEAST_GREEN = 0.9  # of the mean of red and blue, in the greenest parts
LEAST_SHARPNESS = 0.035
FAR_UNDER = 0.025  # the leaf's share of the picture
LEAST_CONTRAST = 2.0


def sharpness(pixels: Pixels) -> float:
    """Fine detail at the strongest edges, against the contrast, so a soft background does no harm."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
    detail = np.abs(grey - cv2.GaussianBlur(grey, (0, 0), 1.0))
    return float(np.percentile(detail, 99.5) / (np.ptp(np.percentile(grey, [1, 99])) + 1))


def is_blank(pixels: Pixels) -> bool:
    return bool(cv2.meanStdDev(pixels)[1].max() < LEAST_CONTRAST)


def find_flaws(pixels: Pixels, leaf_share: float) -> tuple[Flaw, ...]:
    red, green, blue = np.moveaxis(pixels[::2, ::2].astype(np.float32), 2, 0)
    strongest = np.maximum(np.maximum(red, green), blue)
    if np.percentile(strongest, 98) < DARK_HIGHLIGHTS:
        return ("dark",)  # in the dark, colour and sharpness cannot be judged
    lit = strongest >= DARK_HIGHLIGHTS / 2
    checks: dict[Flaw, bool | np.bool_] = {
        "colourless": np.percentile(strongest - np.minimum(np.minimum(red, green), blue), 99.5)
        < LEAST_COLOUR,
        "lamp": np.percentile(2 * green[lit] / (red[lit] + blue[lit] + 1), 90) < LEAST_GREEN,
        "blurred": sharpness(pixels) < LEAST_SHARPNESS,
        "far": leaf_share < FAR_UNDER,
    }
    return tuple(flaw for flaw, found in checks.items() if found)
