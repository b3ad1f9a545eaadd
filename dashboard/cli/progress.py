"""Shows what a sync or an import is adding."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console

from greenhouse.files.receipts import describe as describe
from greenhouse.intake.samples import Tally


@contextmanager
def progress(doing: str) -> Iterator[Callable[[Tally], None]]:
    with Console(stderr=True).status(doing) as spinner:
        yield lambda tally: spinner.update(f"{doing} {describe(tally)}")


@contextmanager
def counting(doing: str) -> Iterator[Callable[[int, int], None]]:
    with Console(stderr=True).status(doing) as spinner:
        yield lambda done, total: spinner.update(f"{doing} {done:,} of {total:,} done.")
