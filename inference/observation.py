"""All that the model saw in a photo, before any crop's head gives it a name."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from inference.packing import pack, unpack
from inference.pixels import Pixels
from inference.quality import Flaw

BACKGROUND, LEAF, LESION = 0, 1, 2


@dataclass(frozen=True, kw_only=True, eq=False)
class Observation:
    """Small enough to store, so that a new head or threshold can judge a photo again without the graph."""

    model: str
    embedding: NDArray[np.float16]
    mask: Pixels  # BACKGROUND, LEAF or LESION, in the photo's proportions
    attention: NDArray[np.float16]
    close_up: NDArray[np.float16] | None = None  # the embedding of the most suspect part of a wide view
    has_leaf: bool  # by the gate alone; `verdict.shows_leaf` has the last word
    flaws: tuple[Flaw, ...]
    lesion_percent: float | None
    brown_percent: float | None

    @property
    def too_dark(self) -> bool:
        return "dark" in self.flaws

    @property
    def true_colours(self) -> bool:
        return not {"dark", "colourless", "lamp"}.intersection(self.flaws)

    def to_bytes(self) -> bytes:
        return pack(vars(self))

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        return cls(**unpack(packed))
