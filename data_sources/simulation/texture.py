"""Small array tools for drawing things that look grown, not ruled."""

import cv2
import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.float32]


def blur(field: NDArray[np.generic], sigma: float) -> Field:
    return np.asarray(cv2.GaussianBlur(field.astype(np.float32), (0, 0), sigma), np.float32)


def noise(rng: np.random.Generator, shape: tuple[int, ...], grain: float) -> Field:
    """Smooth noise of about unit spread, whose bumps are `grain` pixels across."""
    height, width = shape[:2]
    coarse = rng.standard_normal((int(height / grain) + 2, int(width / grain) + 2), np.float32)
    return np.asarray(cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC), np.float32)


def mix(under: Field, over: Field | tuple[float, float, float], amount: NDArray[np.floating]) -> Field:
    """Lay a colour or a picture over another, by an amount from 0 to 1 at each pixel."""
    weight = np.clip(amount, 0, 1).astype(np.float32)[..., None]
    return np.asarray(under + (np.asarray(over, np.float32) - under) * weight, np.float32)
