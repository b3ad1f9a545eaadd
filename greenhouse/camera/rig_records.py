"""The names and records that the rig's own script writes for one frame, with our diagnosis added."""

import re
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from data_sources.keys import push_id

if TYPE_CHECKING:
    from inference import Diagnosis

PHOTO_FOLDER = "photos/"
LABELLED_LIST = "labeled_photos"
NO_LEAF = "No_leaf"
_MARKED = "_brown_labeled.jpg"
_RAW_NAME = re.compile(r"photo_(\d{4}-\d\d-\d\d_\d\d-\d\d)\.jpg", re.IGNORECASE)
# The rest are our labels with a capital.
_RIG_CLASSES = {
    "healthy": "healthy",
    "leaf_mold": "Leaf_Mold",
    "mosaic_virus": "Tomato_mosaic_virus",
    "spider_mites": "Spider_mites Two-spotted_spider_mite",
    "target_spot": "Target_Spot",
    "yellow_leaf_curl_virus": "Tomato_Yellow_Leaf_Curl_Virus",
}


def stamp(taken: datetime) -> str:
    return f"{taken:%Y-%m-%d_%H-%M}"


def stamp_in(file: str) -> str | None:
    """The stamp in the name of one of the rig's raw photos."""
    found = _RAW_NAME.fullmatch(file)
    return found[1] if found else None


def is_marked_copy(file: str) -> bool:
    return file.lower().endswith(_MARKED)


def photo_names(taken: datetime) -> tuple[str, str]:
    """Of the raw photo and the marked one. The hour that repeats in autumn must not overwrite its twin."""
    stem = f"photo_{stamp(taken)}{'_again' if taken.fold else ''}"
    return f"{stem}.jpg", stem + _MARKED


def frame_key(taken: datetime) -> str:
    """A push id that the minute alone decides, so that sending a frame twice writes it once."""
    return push_id(taken.timestamp() // 60 * 60, "-leafwatch--")


def rig_class(label: str | None) -> str:
    return _RIG_CLASSES.get(label, label.capitalize()) if label else NO_LEAF


def frame_records(
    taken: datetime, diagnosis: "Diagnosis", measurable: bool, next_due: datetime
) -> dict[str, dict[str, Any]]:
    """By the name of their list. `taken` is on the rig's clock."""
    when = {"timestamp": stamp(taken)}
    photo = when | {"filename": photo_names(taken)[0]}
    # Readers subtract the two times, so both need one offset even where the clocks change between them.
    due = taken.replace(tzinfo=None) + (next_due.astimezone(UTC) - taken.astimezone(UTC))
    records: dict[str, dict[str, Any]] = {
        "leaf_conditions": {
            **photo,
            "predicted_condition": rig_class(diagnosis.label),
            "confidence": diagnosis.confidence,
            "outcome": diagnosis.outcome,
            "label": diagnosis.label,
            "crop": diagnosis.crop,
            "lesion_percent": diagnosis.lesion_percent,
            "reasons": " ".join(diagnosis.reasons),
            "measurable": measurable,
            "model": diagnosis.model,
        },
        "next_photo_estimate": when | {"next_estimated_time": f"{due:%Y-%m-%d %H:%M:%S}"},
    }
    # With nothing green there is no figure, where the rig's script repeats its last one.
    if diagnosis.brown_percent is not None:
        records["brown_spots_percentage"] = {**photo, "brown_percentage": diagnosis.brown_percent}
    return records


def labelled_record(timestamp: str, file: str, bucket: str) -> dict[str, Any]:
    """The link is built as the rig builds it, without a token."""
    name = quote(PHOTO_FOLDER + file, safe="")
    link = f"https://firebasestorage.googleapis.com/v0/b/{bucket}/o/{name}?alt=media"
    return {"timestamp": timestamp, "filename": file, "labeled_photo_url": link}
