"""Works through photos with a progress bar on standard error."""

import sys
from collections.abc import Callable, Iterator, Sequence

from inference.diagnosis import Item, Result, in_parallel


def each_photo(work: Callable[[Item], Result], photos: Sequence[Item], doing: str) -> Iterator[Result]:
    if len(photos) < 2:
        yield from map(work, photos)
        return
    if not sys.stderr.isatty():
        yield from in_parallel(work, photos)
        return
    from rich.console import Console
    from rich.progress import Progress

    # Standard output is left alone, as results may be on their way to a file.
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        yield from progress.track(in_parallel(work, photos), total=len(photos), description=doing)
