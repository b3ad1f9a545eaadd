"""One line of the speed table."""

from typing import NamedTuple


class Line(NamedTuple):
    work: str
    ours: str
    baseline: str
    outcome: str
    target: str
    met: bool


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.0f} ms"


def faster(work, ours, baseline, times):
    """Ours must take at most `1 / times` of the baseline's seconds."""
    ratio = baseline / ours
    outcome = f"{ratio:.1f}x faster" if ratio >= 1 else f"{1 / ratio:.1f}x slower"
    return Line(work, duration(ours), duration(baseline), outcome, f"{times}x", ratio >= times)


def within(work, large, small, times):
    """The large case may take `times` the small one's seconds."""
    ratio = large / small
    return Line(work, duration(large), duration(small), f"{ratio:.2f}x", f"within {times}x", ratio <= times)


def table(lines):
    rows = [("Work", "Leafwatch", "Baseline", "Result", "Target", "Met"), ("---",) * 6]
    rows += [(*line[:-1], "yes" if line.met else "**no**") for line in lines]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
