"""Finds copies and near-copies among photos."""

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from inference.heads import directions
from inference.pixels import Floats, Pixels

THUMBNAIL = 24
SAME_PICTURE = 0.997  # correlation of thumbnails, which survives resizing and recompressing
SAME_CONTENT = 0.9  # cosine of embeddings; a copy must pass both, as plain grounds correlate too
SAME_LEAF = 0.95  # cosine of embeddings alone, which also survives turning and mirroring
BLOCK = 1024


def thumbnail(pixels: Pixels) -> Floats:
    small = cv2.resize(pixels, (THUMBNAIL, THUMBNAIL), interpolation=cv2.INTER_AREA).astype(np.float32)
    return directions((small - small.mean(axis=(0, 1))).ravel())


def copies(embeddings: Floats, thumbnails: Floats) -> NDArray[np.intp]:
    """A number for each photo, shared by copies of one picture."""
    return _linked((_centred(embeddings), SAME_CONTENT), (thumbnails, SAME_PICTURE))


def near_copies(embeddings: Floats) -> NDArray[np.intp]:
    """A number for each photo, shared by photos of what seems to be one leaf."""
    return _linked((_centred(embeddings), SAME_LEAF))


def _centred(embeddings: Floats) -> Floats:
    return directions(embeddings - embeddings.mean(axis=0))


def _linked(*tests: tuple[Floats, float]) -> NDArray[np.intp]:
    """Clusters of rows whose unit vectors are at least that alike in every test."""
    count = len(tests[0][0])
    links = []
    # In blocks, so that memory grows with the photos and not their pairs.
    for start in range(0, count, BLOCK):
        alike = np.logical_and.reduce(
            [rows[start : start + BLOCK] @ rows.T >= least for rows, least in tests]
        )
        links.append(np.argwhere(alike) + np.array([start, 0]))
    pairs = np.concatenate(links)
    graph = coo_array((np.ones(len(pairs), dtype=bool), pairs.T), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.intp)
