"""The PLANTESA rig's own measure. It counts soil and wood as disease, so it is only shown for comparison."""

import cv2
import numpy as np
from PIL import Image

from inference.pixels import scaled_to_fit

WEBCAM_SIZE = 640


def brown_percent(photo: Image.Image) -> float | None:
    """Brown pixels per hundred green ones, which can exceed 100. None when nothing is green."""
    # An opened photo is at most twice this size, so no pixel is passed over.
    frame = cv2.resize(np.asarray(photo), scaled_to_fit(photo.size, WEBCAM_SIZE))
    hsv = cv2.cvtColor(frame, cv2.COLOR_RGB2HSV)

    def count(low: tuple[int, int, int], high: tuple[int, int, int], kernel_size: int) -> int:
        kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (kernel_size, kernel_size))
        closed = cv2.morphologyEx(cv2.inRange(hsv, np.array(low), np.array(high)), cv2.MORPH_CLOSE, kernel)
        return cv2.countNonZero(cv2.morphologyEx(closed, cv2.MORPH_OPEN, kernel))

    green = count((40, 40, 40), (85, 255, 255), 5)
    return 100 * count((8, 40, 20), (25, 255, 220), 7) / green if green else None
