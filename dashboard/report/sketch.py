"""The geometry of a small line chart, for drawing as SVG where no script runs."""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from greenhouse.readings.diary import Entry
from greenhouse.readings.history import Line
from greenhouse.times import day_start

WIDTH, HEIGHT = 300, 64


@dataclass(frozen=True)
class Week:
    start: datetime
    end: datetime
    zone: tzinfo
    diary: list[Entry]

    def x(self, time: datetime) -> float:
        return round(WIDTH * ((time - self.start) / (self.end - self.start)), 1)

    @property
    def midnights(self) -> list[tuple[float, str]]:
        """Where each day starts, and its name."""
        first = self.start.astimezone(self.zone).date()
        days = [day_start(first + timedelta(number), self.zone) for number in range(8)]
        return [(self.x(day), f"{day:%a}") for day in days if self.start <= day < self.end]


def path(line: Line, week: Week) -> str:
    """SVG path data that fills the height, and lifts the pen at each gap."""
    known = [value for value in line.values if value is not None]
    low, span = min(known), max(known) - min(known)
    steps, drawing = [], False
    for time, value in zip(line.times, line.values, strict=True):
        if value is not None:
            y = HEIGHT * (0.95 - 0.9 * (value - low) / span if span else 0.5)
            # The step of no length makes a lone reading a dot.
            steps.append(f"L{week.x(time)} {y:.1f}" if drawing else f"M{week.x(time)} {y:.1f}h0")
        drawing = value is not None
    return "".join(steps)
