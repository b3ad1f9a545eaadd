"""What the recorder needs from a place that a rig writes to."""

from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from data_sources.layout import Layout
from data_sources.plantesa import PLANTESA

MAX_PHOTO_BYTES = 30_000_000


class SourceError(Exception):
    """A source cannot be read. The message is one sentence with cause and remedy, and holds no secret."""


class PathError(SourceError):
    """One path cannot be read, though others may be."""


class TooLargeError(PathError):
    """The reply is more than can be taken in. A smaller part of the same path may not be."""


class PhotoUnavailableError(Exception):
    """One photo cannot be had just now, though the place that holds the photos works."""


class Tree(Protocol):
    """A Realtime Database, or anything shaped like one. Paths look like `a/b`. Raises SourceError."""

    def get(self, path: str) -> Any:
        """The value at `path`, or None."""

    def first(self, path: str, count: int, start_at: str | None = None) -> dict[str, Any]:
        """The first `count` children in key order, from `start_at` inclusive."""

    def last(self, path: str, count: int, end_at: str | None, start_at: str | None = None) -> dict[str, Any]:
        """The last `count` children in key order, between these keys inclusive."""

    def outline(self, path: str) -> Any:
        """A plain value as it is, and otherwise the children's keys, each with True."""


@runtime_checkable
class TellsTime(Protocol):
    """A tree whose server has a clock of its own."""

    # When it sent its latest good reply, if it said.
    replied_at: int | None


class PhotoSource(Protocol):
    def fetch(self, name: str) -> bytes:
        """The file called, say, `photos/photo_2025-06-20_14-30.jpg`.

        Raises PhotoUnavailableError for this photo alone, and SourceError when none can be had.
        """


@dataclass(frozen=True)
class Source:
    """One rig's database and photos. The store remembers under `name` how far it has read."""

    name: str
    tree: Tree
    photos: PhotoSource | None = None
    layout: Layout = field(default=PLANTESA)
