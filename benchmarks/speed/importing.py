"""Imports and exports beside pandas, each as a fresh process on an installation that is empty."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import mkdtemp
from typing import NamedTuple

from benchmarks.speed.results import Line, faster, within
from benchmarks.speed.year_files import write_log, write_rig, write_table
from tests.browser.driving import LEAFWATCH

PANDAS = [sys.executable, Path(__file__).with_name("baselines") / "importing.py"]
# A child's peak memory starts at its parent's, so the parent has to be small.
METER = """
import resource, subprocess, sys, time
with open(sys.argv[1], "wb") as output:
    started = time.perf_counter()
    subprocess.run(sys.argv[2:], check=True, stdout=output)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - started, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(scratch):
    rig, log, table = scratch / "rig.json", scratch / "log.json", scratch / "table.csv"
    write_rig(rig, 365)
    year, baseline, _ = _both(rig, turns=3)
    yield from _compared("Importing a year's export of the stock rig", year, baseline, 1)
    write_rig(rig, 3650)
    yield within("The same, ten years against one", _import(rig, _home(scratch)).seconds, year.seconds, 12)

    write_log(log, 365)
    year, baseline, _ = _both(log)
    yield from _compared("Importing a year's push list: 8 sensors every 3 minutes", year, baseline, 1)
    costs = []
    for days in (60, 600):
        write_log(log, days)
        costs.append(_import(log, _home(scratch)).seconds)
    yield within("The same, 600 days against 60", costs[1], costs[0], 12)

    write_table(table, 365)
    year, baseline, home = _both(table)
    yield from _compared("Importing the same year as CSV", year, baseline, 2)
    exported = _cost(home, *LEAFWATCH, "export", "readings")
    baseline = _cost(home, *PANDAS, "export", home / "pandas.csv", home / "pandas.db")
    yield from _compared("Exporting its 1.4 million readings as CSV", exported, baseline, 2)


def _both(file, turns=1):
    ours, theirs = [], []
    for _ in range(turns):
        home = _home(file.parent)
        ours.append(_import(file, home))
        theirs.append(_cost(home, *PANDAS, file.stem, file, home / "pandas.db"))
    return *(Cost(*map(median, zip(*costs, strict=True))) for costs in (ours, theirs)), home


def _home(scratch):
    home = Path(mkdtemp(dir=scratch))
    _cost(home, *LEAFWATCH, "imports", "list")
    return home


def _import(file, home):
    return _cost(home, *LEAFWATCH, "import", file, "--timezone", "Asia/Jakarta")


def _cost(home, *command):
    environment = os.environ | {"LEAFWATCH_HOME": str(home), "LEAFWATCH_DATABASE_URL": ""}
    meter = [sys.executable, "-c", METER, home / "output", *command]
    return Cost(
        *map(float, subprocess.run(meter, env=environment, check=True, capture_output=True).stdout.split())
    )


def _compared(work, ours, baseline, times):
    yield faster(work, ours.seconds, baseline.seconds, times)
    share = ours.megabytes / baseline.megabytes
    sizes = (f"{each.megabytes:.0f} MB" for each in (ours, baseline))
    yield Line("Its peak memory", *sizes, f"{share:.0%} of it", "half", share <= 0.5)
