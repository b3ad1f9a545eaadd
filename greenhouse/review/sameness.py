"""Tells a changed plant from the same one in other light, by the pixels alone.

The model's embedding will not do: one small lesion moves it less than a passing cloud does.
"""

import io
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from inference.pixels import Floats

SIZE = (320, 240)
# Sway and daylight vary over this many pixels. A new lesion is smaller, so neither can explain it away.
SWAY_SMOOTHING = 6
LIGHT_SMOOTHING = 12
EDGE = 6
GLARE = 240  # of 255
# Natural logarithms. Beyond these, it is the plant's colour that has changed and not the day's.
MOST_TINT = 0.16
MOST_GAMMA = 0.35
# How far a spot must differ to count, for red against green, yellow against blue, and brightness.
# Brightness has the most room, since a shadow changes it too.
NOTICEABLE = np.array([0.14, 0.16, 0.45], np.float32)
# Keeps noise in the deepest shade from passing for colour.
SHADE = 40

_OPPONENTS = np.array([[1, -1, 0], [0.5, 0.5, -1], [1 / 3, 1 / 3, 1 / 3]], np.float32)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def miniature(jpeg: bytes) -> Floats:
    photo = Image.open(io.BytesIO(jpeg))
    photo.draft("RGB", SIZE)
    small = cv2.resize(np.asarray(photo.convert("RGB")), SIZE, interpolation=cv2.INTER_AREA)
    return _blurred(small.astype(np.float32), 0.8) + 1


def same_view(first: Floats, second: Floats) -> bool:
    """Takes two miniatures, in either order of time."""
    return change(first, second) < 1


def change(first: Floats, second: Floats) -> float:
    """The largest difference at any one spot that light and sway do not explain. From 1 up it counts."""
    second, seen = _aligned(second, first)
    glare = cv2.dilate((np.maximum(first, second) > GLARE).astype(np.uint8), _NEIGHBOURS)
    seen &= cv2.transform(glare, np.ones((1, 3))) == 0
    if seen.mean() < 0.03:
        return np.inf
    # The darker one is brightened, so that which came first makes no difference.
    dark, bright = sorted((first, second), key=np.mean)
    one, other = _colours(_relit(dark, bright, seen)), _colours(bright)
    apart = np.maximum(_outside(one, other), _outside(other, one)) * seen[..., None]
    return float((_blurred(apart, 1) / NOTICEABLE).max())


def _aligned(moved: Floats, fixed: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """`moved` bent gently onto `fixed`, and which pixels both show."""
    tracker = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    tracker.setFinestScale(1)
    flow = tracker.calc(_texture(fixed), _texture(moved), np.empty(0, np.float32))
    rows, columns = np.indices(fixed.shape[:2], np.float32)
    right, down = cv2.split(_blurred(np.asarray(flow, np.float32), SWAY_SMOOTHING))
    bent = cv2.remap(moved, columns + right, rows + down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    inside = np.zeros(fixed.shape[:2], np.uint8)
    inside[EDGE:-EDGE, EDGE:-EDGE] = 1
    also_inside = cv2.remap(inside, columns + right, rows + down, cv2.INTER_NEAREST)
    return np.asarray(bent, np.float32), (inside > 0) & (also_inside > 0)


def _texture(picture: Floats) -> NDArray[np.uint8]:
    grey = np.log(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) + 8)
    return np.asarray(np.clip(128 + 200 * (grey - _blurred(grey, 5)), 0, 255), np.uint8)


def _relit(picture: Floats, like: Floats, seen: NDArray[np.bool_]) -> Floats:
    """`picture` with the other's tone curve, white balance and spread of light."""
    own, target = np.log(picture), np.log(like)
    sample = (slice(None, None, 4), slice(None, None, 4))
    # The tone curve is read from fine detail, which uneven light leaves alone.
    details = [np.abs(np.diff(each[sample], axis=1))[seen[sample][:, 1:]].mean() for each in (own, target)]
    own *= np.exp(np.clip(np.log((details[1] + 1e-3) / (details[0] + 1e-3)), -MOST_GAMMA, MOST_GAMMA))
    gap = target - own
    brightness = cv2.transform(gap, _OPPONENTS[2:])
    tint = np.median((gap[sample] - brightness[sample][..., None])[seen[sample]], axis=0)
    light = _blurred(brightness, LIGHT_SMOOTHING)[..., None]
    return np.asarray(np.exp(own + light + tint.clip(-MOST_TINT, MOST_TINT)), np.float32)


def _colours(picture: Floats) -> Floats:
    red, yellow, brightness = cv2.split(cv2.transform(picture, _OPPONENTS))
    level = brightness + SHADE
    return np.asarray(cv2.merge([red / level, yellow / level, np.log(level)]), np.float32)


def _outside(one: Floats, other: Floats) -> Floats:
    """How far each pixel lies outside the range of the other picture's pixels around the same place."""
    beyond = np.maximum(one - cv2.dilate(other, _NEIGHBOURS), cv2.erode(other, _NEIGHBOURS) - one)
    return np.asarray(np.maximum(beyond, 0), np.float32)


def _blurred(picture: NDArray[Any], sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), sigma), np.float32)
