"""One tomato leaflet lying flat, tip up: its toothed outline, veins, colour and relief."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from data_sources.simulation.texture import Field, blur, mix, noise

HEIGHT, WIDTH = 520, 400
BASE = (WIDTH / 2, HEIGHT - 30.0)
LENGTH = 470.0

BLADE_GREEN = (74, 126, 66)
VEIN_GREEN = (142, 176, 112)


@dataclass(frozen=True)
class Leaflet:
    colour: Field
    relief: Field
    cover: Field


def draw_leaflet(rng: np.random.Generator) -> Leaflet:
    shape = (HEIGHT, WIDTH)
    outline = np.zeros(shape, np.uint8)
    veins = np.zeros(shape, np.uint8)
    for side in (-1, 1):
        teeth = np.array([0.17, 0.33, 0.48, 0.62, 0.76]) + rng.uniform(-0.035, 0.035, 5)
        along, across = _edge(rng, teeth)
        cv2.fillPoly(outline, [_pixels(np.append(along, 0), side * np.append(across, 0))], 255, cv2.LINE_AA)
        for tooth in teeth:
            _draw_side_vein(rng, veins, tooth, side * float(np.interp(tooth - 0.01, along, across)))
    for end, thickness in ((0.98, 1), (0.75, 2), (0.5, 4), (0.25, 5)):
        cv2.polylines(
            veins, [_pixels(np.array([-0.02, end]), np.zeros(2))], False, 255, thickness, cv2.LINE_AA
        )

    net = _vein_net(rng, cells=420)
    creases = ((veins > 40) | (net > 0)).astype(np.uint8)
    pillows = np.sqrt(cv2.distanceTransform(1 - creases, cv2.DIST_L2, 3))
    folds = np.sqrt(cv2.distanceTransform((veins < 110).astype(np.uint8), cv2.DIST_L2, 3))
    relief = 0.5 * blur(pillows, 1.6) + 1.7 * blur(folds, 2.5)
    relief += 7 * noise(rng, shape, 110) + 0.7 * noise(rng, shape, 22) + 0.09 * noise(rng, shape, 2.5)

    colour = np.full((*shape, 3), BLADE_GREEN, np.float32) * rng.uniform(0.92, 1.08)
    colour = mix(colour, (104, 150, 72), 0.25 + 0.2 * noise(rng, shape, 120))
    colour = mix(colour, (52, 104, 66), 0.2 + 0.12 * noise(rng, shape, 35))
    colour = mix(colour, VEIN_GREEN, 0.62 * blur(veins, 0.8) / 255 + 0.1 * blur(net, 0.7))
    hairs = np.maximum(noise(rng, shape, 1.5) - 1.0, 0)
    colour = mix(colour, (190, 210, 185), 0.13 * hairs)
    return Leaflet(colour, relief, (outline / 255).astype(np.float32))


def _edge(
    rng: np.random.Generator, teeth: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Half an outline in leaflet lengths: an egg with a drawn-out tip and a notch after each tooth."""
    along = np.linspace(0, 1, 300)
    across = rng.uniform(0.30, 0.34) * np.sin(np.pi * along**0.6) ** 0.95 * (1 - 0.18 * along**2)
    for tooth in teeth:
        past = along - tooth
        notch = np.where(past < 0.02, np.exp(-(((past - 0.02) / 0.014) ** 2)), np.exp((0.02 - past) / 0.06))
        across *= 1 - rng.uniform(0.14, 0.34) * notch
    return along, across


def _draw_side_vein(rng: np.random.Generator, veins: NDArray[np.uint8], tooth: float, reach: float) -> None:
    """A vein from the midrib out to one tooth, with its branches."""
    step = np.linspace(0, 1, 14)
    start = max(0.01, tooth - 0.2)
    along = start + (tooth - start) * (0.75 * step + 0.25 * step**2) + rng.normal(0, 0.0015, step.size)
    across = reach * step
    cv2.polylines(veins, [_pixels(along, across)], False, 150, 1, cv2.LINE_AA)
    cv2.polylines(veins, [_pixels(along[:9], across[:9])], False, 190, 2, cv2.LINE_AA)
    for fork in (4, 6, 8, 10):
        rise, run = (0.075, 0.05) if fork % 4 else (-0.02, 0.26)
        branch = _pixels(along[fork] + rise * step, across[fork] + run * reach * step**0.7)
        cv2.polylines(veins, [branch], False, 90, 1, cv2.LINE_AA)


def _vein_net(rng: np.random.Generator, cells: int) -> NDArray[np.uint8]:
    """The finest veins, as the borders of random cells."""
    seeds = np.ones((HEIGHT, WIDTH), np.uint8)
    seeds[rng.integers(HEIGHT, size=cells), rng.integers(WIDTH, size=cells)] = 0
    _, cell = cv2.distanceTransformWithLabels(seeds, cv2.DIST_L2, 5)
    borders = (cell != np.roll(cell, 1, 0)) | (cell != np.roll(cell, 1, 1))
    return np.asarray(borders, np.uint8)


def _pixels(along: NDArray[np.floating], across: NDArray[np.floating]) -> NDArray[np.int32]:
    # Teeth lean towards the tip, and the lowest lobes hang back round the stalk.
    lean = np.abs(across) * (0.9 * along - 0.17) * 0.45
    return np.column_stack([BASE[0] + LENGTH * across, BASE[1] - LENGTH * (along + lean)]).astype(np.int32)
