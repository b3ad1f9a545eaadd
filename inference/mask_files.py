"""Writes masks as PNG files of 0 (background), 1 (leaf) and 2 (lesion)."""

import os
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image

from inference.observation import LESION
from inference.pixels import Pixels


class MaskFolder:
    """Names each mask after its photo. It replaces an older mask, but never a photo or a mask of this run."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._taken: set[str] = set()

    def write(self, photo: Path, mask: Pixels) -> Path:
        names = (f"{photo.stem}{f'-{n}' if n > 1 else ''}.png" for n in count(1))
        name = next(name for name in names if name.casefold() not in self._taken and self._may_write(name))
        self._taken.add(name.casefold())
        Image.fromarray(mask).save(self._folder / name)
        return self._folder / name

    def _may_write(self, name: str) -> bool:
        if not os.path.lexists(self._folder / name):
            return True
        try:
            with Image.open(self._folder / name) as existing:
                return existing.mode == "L" and bool(np.asarray(existing).max() <= LESION)
        except (OSError, SyntaxError, Image.DecompressionBombError):
            return False
