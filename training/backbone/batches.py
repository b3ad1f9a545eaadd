"""Draws training batches: photos in random views, with picked leaves pasted into new surroundings."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from inference.photos import open_photo
from inference.pixels import INPUT_SIZE, squash
from inference.results import HEALTHY
from training.backbone import augment
from training.backbone.augment import chance, uniform, view_grid, warp
from training.backbone.network import LeafNetwork
from training.backbone.targets import (
    BACKGROUND,
    LEAF,
    LESION,
    joint_classes,
    possible_classes,
    possible_pixels,
)
from training.corpus import Example

STORED_SIZE = 256
# Each kind's share of a batch. Field photos are few, and they are what users bring.
SHARES = {
    "tomato field": 0.36,
    "tomato lab": 0.25,
    "tomato canopy": 0.03,
    "mixed": 0.12,
    "other": 0.07,
    "none": 0.04,
}
SHARE_OF_ANOTHER_CROP = 0.13


class Batch(NamedTuple):
    pixels: Tensor  # 0 to 1
    classes: Tensor  # which classes each photo may be
    regions: Tensor  # which mask classes each pixel may be, as bits
    drawn: Tensor  # whose lesions were drawn by a person, or are known to be none


def _kind(example: Example) -> str:
    return f"tomato {example.setting}" if example.crop == "tomato" else example.crop


class Batches:
    def __init__(self, examples: Sequence[Example], device: torch.device) -> None:
        def column(values: object) -> Tensor:
            return torch.as_tensor(np.array(values), device=device)

        with ThreadPoolExecutor() as pool:
            photos = list(pool.map(lambda example: squash(open_photo(example.path), STORED_SIZE), examples))
            regions = list(pool.map(possible_pixels, examples, photos))
        self.class_names = joint_classes(examples)
        self.pixels = column(photos).permute(0, 3, 1, 2)
        self.regions = column(regions)[:, None]
        self.classes = column([possible_classes(example, self.class_names) for example in examples])
        counts = Counter(map(_kind, examples))
        self.weights = column(
            [SHARES.get(_kind(e), SHARE_OF_ANOTHER_CROP) / counts[_kind(e)] for e in examples]
        )
        self.drawn = column([bool(e.mask) or e.label == HEALTHY or e.crop == "none" for e in examples])
        self.tomato = column([e.crop == "tomato" for e in examples])
        self.picked = column([e.setting == "lab" for e in examples])
        self.no_plant = column([e.crop == "none" for e in examples])
        self.foliage = self.tomato & ~self.picked & column([e.label == HEALTHY for e in examples])
        self.outlined = self.picked & column([bool(e.mask) for e in examples])
        self.outlines = (self.regions & BACKGROUND) == 0
        self.all_outlined = False

    def outline_the_rest(self, network: LeafNetwork) -> None:
        """Let the half-trained network outline the leaves that came without, so that all can be pasted."""
        wanted = (self.picked | self.foliage) & ~self.outlined
        for chunk in wanted.nonzero().flatten().split(64):
            pixels = functional.interpolate(self.pixels[chunk].float(), size=INPUT_SIZE, mode="bilinear")
            mask = functional.interpolate(network(pixels).mask.float(), size=STORED_SIZE, mode="bilinear")
            self.outlines[chunk] = mask.argmax(dim=1, keepdim=True) > 0
        self.outlined |= wanted & (self.outlines.float().mean(dim=(1, 2, 3)) > 0.02)
        self.all_outlined = True

    def draw(self, size: int) -> Batch:
        chosen = torch.multinomial(self.weights, size, replacement=True)
        share = torch.where(self.picked[chosen], 0.55, 0.25).view(-1, 1, 1, 1)
        pasted = self.outlined[chosen].view(-1, 1, 1, 1) & (uniform(chosen, 0, 1) < share)
        side = torch.where(chance(chosen, 0.35), uniform(chosen, 0.92, 1.05), uniform(chosen, 0.5, 1.1))
        grid = view_grid(torch.where(pasted, 0.7 + 1.5 * uniform(chosen, 0, 1) ** 2, side))
        pixels, regions = self._view(chosen, grid)

        cover = augment.blur(
            warp(self.outlines[chosen], grid, "bilinear", "zeros"), uniform(chosen, 0.4, 1.2)
        )
        # Pulled in a little, so that no rim of the old background gives the class away.
        cover = torch.where(pasted, (2 * cover - 1).clamp(0, 1), 1)
        on_leaf = torch.where(pasted & (regions != BACKGROUND), regions & (LEAF | LESION), regions)
        # A no-plant photo now and then becomes bare ground, so that ground alone is no sign of a leaf.
        bare = self.no_plant[chosen].view(-1, 1, 1, 1) & chance(chosen, 0.3)
        cover = cover * ~bare
        behind, behind_regions = self._surroundings(pixels, self.tomato[chosen])
        pixels = cover * augment.relight(pixels) + (1 - cover) * behind
        regions = torch.where(cover > 0.5, on_leaf, behind_regions)

        # While only some classes have outlines, being pasted would itself tell the class.
        classes = self.classes[chosen] | (pasted.view(-1, 1) & (not self.all_outlined))
        return Batch(pixels, classes, regions, self.drawn[chosen])

    def _view(self, chosen: Tensor, grid: Tensor) -> tuple[Tensor, Tensor]:
        pixels = (warp(self.pixels[chosen], grid) / 255).clamp(0, 1)
        return pixels, warp(self.regions[chosen], grid, "nearest").to(torch.uint8)

    def _surroundings(self, like: Tensor, tomato: Tensor) -> tuple[Tensor, Tensor]:
        def pick(among: Tensor) -> Tensor:
            return torch.multinomial(among.float(), len(like), replacement=True)

        leafy = tomato & chance(like, 0.45).flatten()
        chosen = torch.where(leafy, pick(self.foliage), pick(self.no_plant))
        pixels, regions = self._view(chosen, view_grid(uniform(like, 0.35, 1.3)))
        ground = ~leafy.view(-1, 1, 1, 1) & chance(like, 0.65)
        pixels = torch.where(ground, augment.bare_ground(like), augment.relight(pixels))
        return torch.where(chance(like, 0.35), augment.blur(pixels, uniform(like, 0.8, 3)), pixels), regions
