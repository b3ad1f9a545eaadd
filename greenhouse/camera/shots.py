"""Turns a frame into all that is sent about it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from PIL import Image, ImageDraw

from greenhouse.camera.rig_records import frame_key, frame_records, photo_names, stamp
from greenhouse.photos.storing import encode
from inference import Diagnosis, Head, Policy, judge, label_name, measurable, observe, outlined


@dataclass(frozen=True, kw_only=True)
class Shot:
    key: str
    stamp: str
    raw_name: str
    marked_name: str
    # By list. Empty once they have been sent.
    records: dict[str, dict[str, Any]]
    # By name. Empty if they are not to be sent.
    photos: dict[str, bytes]


def develop(
    photo: Image.Image, taken: datetime, next_due: datetime, head: Head, policy: Policy
) -> tuple[Shot, Diagnosis]:
    """`taken` is on the rig's clock."""
    raw = encode(photo)
    # The JPEG and not the frame, so that whoever fetches it later gets the same answer.
    observation = observe(raw)
    diagnosis = judge(observation, head, policy)
    marked = _captioned(outlined(photo, observation), [in_brief(diagnosis), f"{taken:%Y-%m-%d %H:%M}"])
    raw_name, marked_name = photo_names(taken)
    shot = Shot(
        key=frame_key(taken),
        stamp=stamp(taken),
        raw_name=raw_name,
        marked_name=marked_name,
        records=frame_records(taken, diagnosis, measurable(observation, diagnosis), next_due),
        photos={raw_name: raw, marked_name: encode(marked)},
    )
    return shot, diagnosis


def in_brief(diagnosis: Diagnosis) -> str:
    if diagnosis.label is None:
        return "No leaf seen"
    name = label_name(diagnosis.label)
    words = name if diagnosis.outcome == "confident" else f"Not sure (best guess: {name})"
    share = diagnosis.lesion_percent
    return words if share is None else f"{words}, lesions {share:.1f}%"


def _captioned(photo: Image.Image, lines: list[str]) -> Image.Image:
    size = max(12, photo.width // 36)
    ImageDraw.Draw(photo).multiline_text(
        (size // 2, size // 2), "\n".join(lines), "white", font_size=size, stroke_width=2, stroke_fill="black"
    )
    return photo
