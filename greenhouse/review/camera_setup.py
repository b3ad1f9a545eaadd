"""A camera that shows nothing usable needs setting up, not a case for each frame."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from greenhouse.photos.pictures import Picture, list_pictures
from greenhouse.store import Store

# A whole day, so that a night alone is no reason.
WATCHED = timedelta(hours=24)
LEAST_WATCHED = timedelta(hours=20)

TOO_DARK = "Every frame is too dark; uncover the lens or give the plant a white light."
NO_LEAF = "No frame shows a leaf; aim the camera at one plant, close enough for its leaves to fill the view."
WRONG_LIGHT = (
    "No frame shows the leaf's own colours; use a colour camera, in daylight or under a white light."
)


@dataclass(frozen=True)
class SetupNotice:
    device: str
    since: datetime
    message: str


def setup_notices(store: Store) -> list[SetupNotice]:
    """One for each camera with no usable frame in the last day that was photographed."""
    by_camera: dict[str, list[Picture]] = defaultdict(list)
    for newest in list_pictures(store, "frame", having="photo", limit=1):
        for frame in list_pictures(store, "frame", having="photo", start=newest.time - WATCHED):
            by_camera[frame.device].append(frame)
    return [
        SetupNotice(device, frames[-1].time, _remedy(frames))
        for device, frames in by_camera.items()
        if frames[0].time - frames[-1].time >= LEAST_WATCHED and not any(f.measurable for f in frames)
    ]


def _remedy(frames: list[Picture]) -> str:
    lit = Counter(
        NO_LEAF if frame.diagnosis and frame.diagnosis.outcome == "no_leaf" else WRONG_LIGHT
        for frame in frames
        if not frame.too_dark
    )
    return lit.most_common(1)[0][0] if lit else TOO_DARK
