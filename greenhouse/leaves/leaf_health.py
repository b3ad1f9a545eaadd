"""What the camera's frames say over days, and what it saw last."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from functools import partial

import sqlalchemy as sa

from greenhouse.leaves.trends import DailySpread, daily_spreads
from greenhouse.photos.pictures import FrameFigures, Picture, frame_figures, list_pictures
from greenhouse.store import Store
from greenhouse.store.schema import pictures
from greenhouse.times import day_start, from_seconds

# A day and a night of frames from the stock rig.
RECENT_FRAMES = 48


@dataclass(frozen=True, kw_only=True)
class LeafHealth:
    lesion: list[DailySpread]
    brown: list[DailySpread]
    rig_brown: list[DailySpread]
    confidence: list[DailySpread]
    # Frames a day under each decided or confident label. None stands for those still in doubt.
    verdicts: dict[date, Counter[str | None]]
    rig_verdicts: dict[date, Counter[str | None]]
    flagged: list[FrameFigures]
    frames_by_day: Counter[date]
    # Dark, colourless, leafless or decided to be unusable, and so in no trend.
    left_out: int
    # With no photo so far. Only the rig's figures count, since nothing shows whether these were dark.
    unexamined: int


def leaf_health(
    store: Store, start: datetime, end: datetime, zone: tzinfo, camera: str | None = None
) -> LeafHealth:
    frames = dated(frame_figures(store, start, end, camera), zone)
    not_ruled_out = [
        (day, f) for day, f in frames if f.measurable is not False and f.decided_kind != "unusable"
    ]
    readable = [(day, frame) for day, frame in not_ruled_out if frame.measurable]
    return LeafHealth(
        lesion=daily_spreads((day, frame.lesion_percent) for day, frame in readable),
        brown=daily_spreads((day, frame.brown_percent) for day, frame in readable),
        rig_brown=daily_spreads((day, frame.rig_brown_percent) for day, frame in not_ruled_out),
        confidence=daily_spreads((day, frame.confidence) for day, frame in readable),
        verdicts=_count((day, _settled(frame)) for day, frame in readable),
        rig_verdicts=_count((day, frame.rig_label) for day, frame in not_ruled_out if frame.rig_label),
        flagged=[frame for _, frame in readable if frame.outcome == "review" and not frame.decided_label],
        frames_by_day=Counter(day for day, _ in frames),
        left_out=len(frames) - len(not_ruled_out),
        unexamined=len(not_ruled_out) - len(readable),
    )


def dated(frames: Iterable[FrameFigures], zone: tzinfo) -> list[tuple[date, FrameFigures]]:
    """Each with its day on the greenhouse's calendar."""
    return [(frame.time.astimezone(zone).date(), frame) for frame in frames]


def frames_on(store: Store, day: date, zone: tzinfo, camera: str | None = None) -> list[Picture]:
    """Newest first."""
    return list_pictures(
        store, "frame", start=day_start(day, zone), end=day_start(day + timedelta(1), zone), camera=camera
    )


def typical_frame(frames: Sequence[Picture]) -> Picture | None:
    """The readable frame with the median lesion share."""
    readable = [frame for frame in frames if frame.measurable]
    ranked = sorted(
        [frame for frame in readable if frame.photo] or readable,
        key=lambda frame: (frame.diagnosis and frame.diagnosis.lesion_percent) or 0,
    )
    return ranked[len(ranked) // 2] if ranked else None


def latest_readable_frame(store: Store, camera: str | None = None) -> Picture | None:
    """At night that is the evening's last. If no recent frame is readable, the newest, which says why."""
    newest = partial(list_pictures, store, "frame", limit=RECENT_FRAMES, camera=camera)
    # The camera's own diagnosis counts too, where its photo cannot be had.
    recent = [frame for frame in newest() if frame.diagnosis] or newest(having="photo")
    return next((frame for frame in recent if frame.measurable), recent[0] if recent else None)


def frame_times(store: Store, camera: str | None = None) -> tuple[datetime, datetime] | None:
    """When the first and the latest frame were taken."""
    # Two queries, as SQLite finds one extreme from the index but scans for both at once.
    ends = (sa.func.min(pictures.c.time), sa.func.max(pictures.c.time))
    own = (pictures.c.kind == "frame") & (pictures.c.device == camera if camera else sa.true())
    with store.read() as connection:
        first, last = (connection.scalar(sa.select(end).where(own)) for end in ends)
    return None if first is None or last is None else (from_seconds(first), from_seconds(last))


def _settled(frame: FrameFigures) -> str | None:
    if frame.decided_kind:
        return frame.decided_label
    return frame.label if frame.outcome == "confident" else None


def _count(labels: Iterable[tuple[date, str | None]]) -> dict[date, Counter[str | None]]:
    by_day: dict[date, Counter[str | None]] = defaultdict(Counter)
    for day, label in labels:
        by_day[day][label] += 1
    return dict(by_day)
