"""Works through photos on all cores, with a progress bar on standard error."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from inference.backbone import keep_to_one_core

Item = TypeVar("Item")
Result = TypeVar("Result")


def each_photo(work: Callable[[Item], Result], photos: Sequence[Item], doing: str) -> Iterator[Result]:
    if len(photos) < 2:
        yield from map(work, photos)
        return
    if not sys.stderr.isatty():
        yield from _in_parallel(work, photos)
        return
    from rich.console import Console
    from rich.progress import Progress

    # Standard output is left alone, as results may be on their way to a file.
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        yield from progress.track(_in_parallel(work, photos), total=len(photos), description=doing)


def _in_parallel(work: Callable[[Item], Result], photos: Iterable[Item]) -> Iterator[Result]:
    """Results in order, one photo a thread. It runs only a little ahead, so memory stays flat."""
    workers = min(8, os.cpu_count() or 1)
    with ThreadPoolExecutor(workers, initializer=keep_to_one_core) as pool:
        running: deque[Future[Result]] = deque()
        for photo in photos:
            running.append(pool.submit(work, photo))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)
