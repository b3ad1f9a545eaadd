"""A whole diagnosis in one call."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

from inference.backbone import keep_to_one_core
from inference.heads import Head, shipped_head
from inference.observation import Observation
from inference.observing import observe
from inference.photos import PhotoSource, UnreadablePhotoError
from inference.results import HEALTHY, Diagnosis, Policy
from inference.verdict import judge

Item = TypeVar("Item")
Result = TypeVar("Result")


def diagnose(
    photo: PhotoSource, crop: str = "tomato", *, head: Head | None = None, policy: Policy | None = None
) -> Diagnosis:
    """Diagnose a path, a file's bytes or a Pillow image. A broken file gives the outcome `unreadable`.

    It uses the shipped head of `crop` and that head's threshold, unless given others.
    """
    return examine(photo, head or shipped_head(crop), policy)[0]


def examine(
    photo: PhotoSource, head: Head, policy: Policy | None = None
) -> tuple[Diagnosis, Observation | None]:
    """The diagnosis with what it rests on, which is None for an unreadable file."""
    file = os.fspath(photo) if isinstance(photo, str | os.PathLike) else None
    try:
        # Only "healthy" can be withheld by a second look.
        observation = observe(photo, look_again=lambda whole: judge(whole, head).label == HEALTHY)
    except UnreadablePhotoError as error:
        return Diagnosis(file=file, outcome="unreadable", crop=head.crop, reasons=(str(error),)), None
    return replace(judge(observation, head, policy), file=file), observation


def in_parallel(work: Callable[[Item], Result], photos: Iterable[Item]) -> Iterator[Result]:
    """Results in order, one photo a thread. It runs only a little ahead, so memory stays flat."""
    workers = min(8, os.cpu_count() or 1)
    with ThreadPoolExecutor(workers, initializer=keep_to_one_core) as pool:
        running: deque[Future[Result]] = deque()
        for photo in photos:
            running.append(pool.submit(work, photo))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)
