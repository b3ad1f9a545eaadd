"""A crop's head: a linear layer on the embedding, with what it needs to know how far to trust itself."""

from dataclasses import asdict, dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from inference.backbone import MODEL_FOLDER
from inference.packing import pack, unpack
from inference.pixels import Floats
from inference.results import Policy

# Classes that a head learns only so that it can decline to name them.
UNLISTED = "unlisted"
OTHER_PLANT = "other_plant"
DECLINED = (UNLISTED, OTHER_PLANT)

HEAD_SUFFIX = ".head.npz"
NEIGHBOURS = 5


class UnknownCropError(ValueError):
    """The message is one sentence for the user."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Head:
    crop: str
    version: str
    model: str  # the backbone whose embeddings it reads
    classes: tuple[str, ...]  # the labels, and any of DECLINED
    weights: Floats  # (classes, embedding)
    bias: Floats
    samples: NDArray[np.int8]  # training embeddings, for nearness and so that a refit does not forget
    sample_classes: NDArray[np.int16]
    sample_notes: NDArray[np.void]  # for a refit: each sample's group, weight and role
    sample_step: float  # what one unit of a sample is worth
    centre: Floats  # the crop's mean embedding, which samples and nearness are measured from
    calibration: tuple[float, ...]  # weights of the top class's log-odds, of nearness and of 1
    least_nearness: float  # below this a photo is unlike anything that the head was fitted to
    lab_only: tuple[str, ...] = ()  # labels seen in lab photos alone
    lab_nearness: float = 0.0  # from here on a photo is as like those as other lab photos are
    policy: Policy
    notice: str = ""

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(name for name in self.classes if name not in DECLINED)

    def logits(self, embeddings: NDArray[Any]) -> Floats:
        scores: Floats = embeddings.astype(np.float32) @ self.weights.T + self.bias
        return scores

    def nearness(self, embeddings: NDArray[Any]) -> Floats:
        """For each embedding, the mean cosine to the most similar training photos of this crop."""
        own = directions(embeddings.astype(np.float32) - self.centre)
        # A matrix product would wake BLAS's threads, which then spin for as long as a diagnosis takes.
        cosines = np.vecdot(own[..., None, :], self._known_directions)
        nearest: Floats = np.sort(cosines, axis=-1)[..., -NEIGHBOURS:].mean(axis=-1)
        return nearest

    def sample_embeddings(self) -> Floats:
        return self.samples.astype(np.float32) * self.sample_step + self.centre

    @cached_property
    def _known_directions(self) -> Floats:
        named = np.array([name not in DECLINED for name in self.classes])
        return directions(self.samples[named[self.sample_classes]].astype(np.float32))

    def to_bytes(self) -> bytes:
        return pack({f.name: getattr(self, f.name) for f in fields(self)} | {"policy": asdict(self.policy)})

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        saved = unpack(packed)
        return cls(policy=Policy(**saved.pop("policy")), **saved)


def directions(vectors: Floats) -> Floats:
    unit: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return unit


def shipped_crops(folder: Path = MODEL_FOLDER) -> list[str]:
    return sorted(file.name.removesuffix(HEAD_SUFFIX) for file in folder.glob(f"*{HEAD_SUFFIX}"))


@cache
def shipped_head(crop: str, folder: Path = MODEL_FOLDER) -> Head:
    name = crop.strip().lower()
    if name not in (crops := shipped_crops(folder)):
        raise UnknownCropError(f"There is no model for the crop {crop!r}; choose {', '.join(crops)}.")
    return Head.from_bytes((folder / f"{name}{HEAD_SUFFIX}").read_bytes())
