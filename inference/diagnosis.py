"""A whole diagnosis in one call."""

import os
from dataclasses import replace

from inference.heads import Head, shipped_head
from inference.observation import Observation
from inference.observing import observe
from inference.photos import PhotoSource, UnreadablePhotoError
from inference.results import HEALTHY, Diagnosis, Policy
from inference.verdict import judge


def diagnose(
    photo: PhotoSource, crop: str = "tomato", *, head: Head | None = None, policy: Policy | None = None
) -> Diagnosis:
    """Diagnose a path, a file's bytes or a Pillow image. A broken file gives the outcome `unreadable`.

    It uses the shipped head of `crop` and that head's threshold, unless given others.
    """
    return examine(photo, head or shipped_head(crop), policy)[0]


def examine(
    photo: PhotoSource, head: Head, policy: Policy | None = None
) -> tuple[Diagnosis, Observation | None]:
    """The diagnosis with what it rests on, which is None for an unreadable file."""
    file = os.fspath(photo) if isinstance(photo, str | os.PathLike) else None
    try:
        # Only "healthy" can be withheld by a second look.
        observation = observe(photo, look_again=lambda whole: judge(whole, head).label == HEALTHY)
    except UnreadablePhotoError as error:
        return Diagnosis(file=file, outcome="unreadable", crop=head.crop, reasons=(str(error),)), None
    return replace(judge(observation, head, policy), file=file), observation
