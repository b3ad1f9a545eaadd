"""The plain records that every source is turned into. Times are whole seconds since 1970, in UTC."""

from typing import Any, NamedTuple


class Stamp(NamedTuple):
    """All that is known about when a record was made, kept so that a wrong zone can be put right."""

    # As the rig wrote it.
    text: str | None
    # When the record reached the database, if that is known.
    arrived: int | None = None
    # When it was read from a live database. It may have been lying there for months.
    seen: int | None = None


class Sample(NamedTuple):
    """What one device reported at one moment."""

    device: str
    stamp: Stamp
    # The values as written, each under its path within the record.
    fields: dict[str, Any]
    # The node or list that it was read from, and its key if that was a list.
    place: str
    key: str | None = None


class Verdict(NamedTuple):
    """What `leafwatch camera` made of a frame. The fields follow the columns of the diagnoses table."""

    outcome: str
    crop: str
    label: str | None
    confidence: float | None
    lesion_percent: float | None
    reasons: list[str]
    model: str | None
    measurable: bool


class Capture(NamedTuple):
    """What one record says about a camera frame. Records with the same stamp describe the same frame."""

    device: str
    stamp: Stamp
    photo: str
    rig_brown_percent: float | None = None
    rig_label: str | None = None
    labelled_photo: str | None = None
    verdict: Verdict | None = None


class Notice(NamedTuple):
    """A figure of the rig's own. For `next_photo` it is the seconds from the stamp to the next frame."""

    name: str
    stamp: Stamp
    value: float
