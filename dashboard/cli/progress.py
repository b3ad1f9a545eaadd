"""Shows what a sync or an import is adding, and then what it added."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console

from greenhouse.sample_intake import Tally


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def describe(tally: Tally) -> str:
    faults = f" ({count(tally.faults, 'sensor fault')})" if tally.faults else ""
    added = [(tally.readings, "reading", faults), (tally.frames, "frame", ""), (tally.photos, "photo", "")]
    parts = [count(number, noun) + remark for number, noun, remark in added if number]
    sentences = [f"Added {', '.join(parts)}." if parts else "Nothing new."]
    if tally.moved:
        sentences.append(f"Moved {count(tally.moved, 'stored record')} to the corrected zone.")
    if tally.retimed:
        sentences.append(f"Dated {count(tally.retimed, 'record')} by arrival, as the rig's clock disagreed.")
    if tally.set_aside:
        sentences.append(f"Set aside {count(tally.set_aside, 'record')}: undated, malformed or too large.")
    return " ".join(sentences)


@contextmanager
def progress(doing: str) -> Iterator[Callable[[Tally], None]]:
    with Console(stderr=True).status(doing) as spinner:
        yield lambda tally: spinner.update(f"{doing} {describe(tally)}")
