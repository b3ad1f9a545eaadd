"""What happens in a simulated greenhouse, and when."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from zoneinfo import ZoneInfo

DAY = timedelta(days=1)
MONTH = 30 * DAY


class Trouble(Enum):
    OUTAGE = auto()  # nothing is written at all
    DEAD_PROBE = auto()  # potassium times out
    FLAT_LINE = auto()  # the air sensor repeats its last values
    SPIKE = auto()  # the thermometer gives its error code, 85
    HEAT_WAVE = auto()
    COLD_SNAP = auto()
    HUMID_SPELL = auto()
    BLIGHT = auto()  # lesions spread, and stay when it ends
    SILENT_CAMERA = auto()
    REPEATED_RESULT = auto()  # the camera script analyses one old photo again and again
    BUFFER_PUMP_OFF = auto()
    BUFFER_PUMP_DRY = auto()  # it runs, and the tank does not fill
    MISSED_WATERING = auto()
    NO_REFILL = auto()  # nobody tops up the reservoir


@dataclass(frozen=True)
class Fault:
    """Trouble between two days, counted from the scenario's start."""

    trouble: Trouble
    first_day: float
    last_day: float = float("inf")


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """With no faults, a healthy greenhouse. `start` is on a whole minute."""

    start: datetime
    seed: int = 1
    zone: ZoneInfo = ZoneInfo("Asia/Jakarta")  # noqa: RUF009
    faults: tuple[Fault, ...] = ()
    photo_interval: timedelta = timedelta(minutes=30)

    def day(self, time: datetime) -> float:
        return (time - self.start) / DAY

    def hour(self, time: datetime) -> float:
        """The hour on the greenhouse's clock, with its fraction."""
        local = time.astimezone(self.zone)
        return local.hour + local.minute / 60

    def began(self, trouble: Trouble, time: datetime) -> datetime | None:
        """When this trouble began, if it is going on at `time`."""
        for fault in self.faults:
            if fault.trouble is trouble and fault.first_day <= self.day(time) < fault.last_day:
                return self.start + fault.first_day * DAY
        return None

    def has(self, trouble: Trouble, time: datetime) -> bool:
        return self.began(trouble, time) is not None

    def strength(self, trouble: Trouble, time: datetime) -> float:
        """From 0 to 1: weather takes two hours to arrive and two to leave."""
        day = self.day(time)
        ramps = (12 * min(day - f.first_day, f.last_day - day) for f in self.faults if f.trouble is trouble)
        return min(1.0, max([0.0, *ramps]))

    def days_suffered(self, trouble: Trouble, time: datetime) -> float:
        day = self.day(time)
        return sum(max(0.0, min(day, f.last_day) - f.first_day) for f in self.faults if f.trouble is trouble)


DEMO_FAULTS = (
    Fault(Trouble.OUTAGE, 8.3, 9.6),
    Fault(Trouble.HUMID_SPELL, 14, 18.5),
    Fault(Trouble.BLIGHT, 18),
    Fault(Trouble.SPIKE, 25, 25.002),
    Fault(Trouble.DEAD_PROBE, 28.2),
)
