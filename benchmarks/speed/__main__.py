"""Measures each line of the speed table beside its baseline, and writes the table into docs/benchmarks.md.

python -m benchmarks.speed CORPUS [PART...]

With parts named, it prints their lines and leaves the page alone.
"""

import inspect
import os
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.speed.results import table

PARTS = ("photos", "pages", "fleet", "importing", "traffic", "crowd", "running")
PAGE = Path(__file__).parents[2] / "docs" / "benchmarks.md"
MARK = "<!-- measured -->"


def lines_of(part, corpus):
    measure = import_module(f"benchmarks.speed.{part}").measure
    extra = {"corpus": corpus} if "corpus" in inspect.signature(measure).parameters else {}
    # Never the user's own greenhouse.
    with (
        TemporaryDirectory() as scratch,
        patch.dict(os.environ, LEAFWATCH_HOME=f"{scratch}/home", LEAFWATCH_DATABASE_URL=""),
    ):
        for line in measure(Path(scratch), **extra):
            print(*line, sep=" | ", flush=True)
            yield line


def main(corpus, *parts):
    lines = [line for part in parts or PARTS for line in lines_of(part, Path(corpus))]
    if not parts:
        before, _, after = PAGE.read_text(encoding="utf-8").split(MARK)
        PAGE.write_text(f"{before}{MARK}\n{table(lines)}\n{MARK}{after}", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
