"""Draws a tomato leaf with early blight on a known share of its area."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from data_sources.simulation import leaflet
from data_sources.simulation.texture import Field, blur, mix, noise

SHAPE = (480, 640)
SPOTS = 34

# Along the leaf's stalk: position from the last leaflet's base, turn in degrees, and size.
LEAFLETS = ((165, 78, 0.42), (150, -80, 0.44), (88, -85, 0.13), (50, 70, 0.36), (40, -72, 0.34), (0, 0, 0.86))


@dataclass(frozen=True)
class DrawnLeaf:
    """A picture and its truth: in `mask`, 0 is background, 1 leaf and 2 lesion."""

    photo: Image.Image
    mask: NDArray[np.uint8]

    @property
    def lesion_percent(self) -> float:
        return float(100 * np.count_nonzero(self.mask == 2) / np.count_nonzero(self.mask))


@dataclass(frozen=True)
class _Plant:
    """All that stays the same from one photo of a plant to the next."""

    colour: Field
    shading: Field
    cover: Field
    onset: Field  # lesions reach the pixels in this order
    rings: Field
    mottle: Field


def draw_leaf(seed: int, lesion_percent: float, *, light: float = 1.0, shot: int = 0) -> DrawnLeaf:
    """The seed picks the plant, whose lesions only grow as the share rises. `shot` varies the grain."""
    plant = _grow(seed)
    leaf = plant.cover > 0.5
    colour, mask = plant.colour, leaf.astype(np.uint8)
    if lesion_percent > 0:
        front = float(np.percentile(plant.onset[leaf], lesion_percent))
        mask[leaf & (plant.onset <= front)] = 2
        colour = _blighted(plant, front)
    grain = np.random.default_rng([seed, shot]).standard_normal((*SHAPE, 1), np.float32)
    exposed = blur(colour * (light * plant.shading[..., None]), 0.6) + 2 * grain
    return DrawnLeaf(Image.fromarray(np.clip(exposed, 0, 255).astype(np.uint8)), mask)


def _blighted(plant: _Plant, front: float) -> Field:
    depth = front - plant.onset
    halo = np.exp(np.minimum(depth, 0) / (3 + 0.3 * front)) * (0.85 + 0.2 * plant.mottle)
    colour = mix(plant.colour, (186, 182, 62), halo * plant.cover)
    dead = mix(np.full_like(colour, (112, 84, 58)), (62, 44, 34), 0.4 + 0.33 * plant.rings)
    dead = mix(dead, (150, 126, 92), 0.15 + 0.15 * plant.mottle)
    dead = mix(dead, (54, 42, 28), 0.8 * np.exp(-np.abs(depth) / 2.2))
    return mix(colour, dead, np.clip(depth + 0.5, 0, 1) * plant.cover)


@lru_cache(maxsize=2)
def _grow(seed: int) -> _Plant:
    rng = np.random.default_rng(seed)
    colour = _ground(rng)
    shading = np.ones(SHAPE, np.float32)
    cover = np.zeros(SHAPE, np.float32)

    tilt = rng.uniform(-14, 14)
    joint = np.array([215.0, 240 + 3.2 * tilt])
    backwards = np.array([-np.cos(np.radians(tilt)), np.sin(np.radians(tilt))])
    colour = _with_stalk(colour, joint - 12 * backwards, joint + 320 * backwards)
    for distance, turn, size in LEAFLETS:
        blade = leaflet.draw_leaflet(rng)
        place = _placement(rng, joint + distance * backwards, tilt - 90 + turn + rng.uniform(-6, 6), size)
        alpha = _placed(blade.cover, place)
        shadow = np.roll(blur(alpha, 7), (9, 7), (0, 1))
        shading = shading * (1 - 0.45 * shadow) * (1 - alpha) + alpha * _lit(
            size * _placed(blade.relief, place)
        )
        colour = mix(colour, _placed(blade.colour, place), alpha)
        cover = np.maximum(cover, alpha)

    onset, radius = _spots(rng, cover)
    rings = np.sin(1.15 * radius + 0.7 * noise(rng, SHAPE, 9))
    return _Plant(colour, shading, cover, onset, rings, noise(rng, SHAPE, 7))


def _ground(rng: np.random.Generator) -> Field:
    """Soil and far stems, out of focus."""
    colour = np.full((*SHAPE, 3), (74, 70, 66), np.float32)
    colour = mix(colour, (138, 130, 122), 0.3 + 0.25 * noise(rng, SHAPE, 70) + 0.2 * noise(rng, SHAPE, 22))
    colour = mix(colour, (104, 82, 60), 0.5 * noise(rng, SHAPE, 130) - 0.05)
    colour = mix(colour, (30, 52, 34), 0.35 + 0.45 * noise(rng, SHAPE, 150))
    for left in rng.uniform(0, SHAPE[1], 3):
        colour = _with_stalk(colour, np.array([left, -10]), np.array([left + rng.uniform(-160, 160), 490]))
    return blur(colour, 8)


def _with_stalk(colour: Field, start: NDArray[np.floating], end: NDArray[np.floating]) -> Field:
    line = [np.array([start, end], np.int32)]
    for tint, thickness, softness in (((70, 104, 54), 11, 0.8), ((140, 172, 104), 4, 1.6)):
        stroke = cv2.polylines(np.zeros(SHAPE, np.uint8), line, False, 255, thickness, cv2.LINE_AA)
        colour = mix(colour, tint, blur(stroke, softness) / 255)
    return colour


def _placement(rng: np.random.Generator, base: NDArray[np.floating], turn: float, size: float) -> Field:
    """For each pixel of the photo, where it falls on a leaflet that is turned, scaled and bent."""
    rows, columns = np.indices(SHAPE, np.float32)
    right, down = (columns - base[0]) / size, (rows - base[1]) / size
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    across, along = cos * right - sin * down, sin * right + cos * down
    across += rng.uniform(-1, 1) * 2.4e-4 * along**2 + 3 * noise(rng, SHAPE, 70 * size)
    across += 0.9 * noise(rng, SHAPE, 16 * size)
    along += 3 * noise(rng, SHAPE, 60 * size)
    return np.dstack([across + leaflet.BASE[0], along + leaflet.BASE[1]]).astype(np.float32)


def _placed(layer: Field, place: Field) -> Field:
    placed = cv2.remap(layer, place[..., 0], place[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(placed, np.float32)


def _lit(relief: Field) -> Field:
    """Brightness of a surface under a light at the upper left."""
    down, right = np.gradient(relief)
    return np.asarray(1.04 + 0.42 * np.tanh(1.1 * down + 0.7 * right), np.float32)


def _spots(rng: np.random.Generator, cover: Field) -> tuple[Field, Field]:
    """When the blight reaches each pixel, and how far that pixel is from the middle of its spot."""
    rows, columns = np.indices(SHAPE, np.float32)
    rows += 2.6 * noise(rng, SHAPE, 20) + 0.8 * noise(rng, SHAPE, 6)
    columns += 2.6 * noise(rng, SHAPE, 20) + 0.8 * noise(rng, SHAPE, 6)
    onset = np.full(SHAPE, np.inf, np.float32)
    radius = np.zeros(SHAPE, np.float32)
    for order, (row, column) in enumerate(rng.choice(np.argwhere(cover > 0.99), SPOTS).tolist()):
        stretch = rng.uniform(0.8, 1.25)
        distance = np.hypot((rows - row) * stretch, (columns - column) / stretch)
        arrival = 1.1 * order + distance * rng.uniform(0.8, 1.4)
        radius = np.where(arrival < onset, distance, radius)
        onset = np.minimum(onset, arrival)
    return onset, radius
