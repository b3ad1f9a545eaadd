"""Writes decided photos as one folder for each class, which `leafwatch train` reads, with a CSV."""

import shutil
from datetime import tzinfo
from pathlib import Path

from greenhouse.errors import LeafwatchError
from greenhouse.photos.pictures import get_picture
from greenhouse.photos.storing import load_photo
from greenhouse.review.learnable import learnable_cases
from greenhouse.store import Store
from greenhouse.tabular import write_csv

INDEX_FILE = "decisions.csv"
# Windows allows no folder of these names. Training drops the underscore that is added.
_DEVICE_NAMES = {"con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10))}


def export_decided(store: Store, crop: str, folder: Path, zone: tzinfo) -> int:
    """One photo a case, since a case's frames are near copies that would flatter a test. Gives the count."""
    if folder.exists() and any(folder.iterdir()):
        raise LeafwatchError(f"{folder} is not empty; name a new folder, so that no old label stays behind.")
    try:
        return _write(store, crop, folder, zone)
    except OSError:
        # Half an export would pass for a whole one, and stand in the way of the next attempt.
        for written in folder.glob("*"):
            if written.is_dir():
                shutil.rmtree(written)
            else:
                written.unlink()
        raise


def _write(store: Store, crop: str, folder: Path, zone: tzinfo) -> int:
    rows = []
    for case in learnable_cases(store, crop):
        picture = get_picture(store, case.picture_ids[0])
        jpeg = load_photo(store, picture.photo or "") if picture else None
        if picture is None or picture.decision is None or jpeg is None:
            continue
        file = Path(case.label + "_" * (case.label in _DEVICE_NAMES), f"case-{case.id}.jpg")
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(jpeg)
        rows.append(
            {
                "file": file.as_posix(),
                "crop": crop,
                "label": case.label,
                "case": case.id,
                "photos_in_case": len(case.picture_ids),
                "original_file": picture.file,
                "taken": picture.time.astimezone(zone).isoformat(),
                "plant": picture.plant,
                "note": picture.note,
                "decided_by": picture.decision.who,
                "decided": case.decided.astimezone(zone).isoformat(),
                "advice": picture.decision.finding.advice,
                "model_label": case.model_label,
                "model_confidence": case.model_confidence,
                "blind": case.blind,
            }
        )
    if not rows:
        raise LeafwatchError(f"No {crop} case has been given a class yet; decide some under Review first.")
    with (folder / INDEX_FILE).open("w", encoding="utf-8", newline="") as index:
        write_csv(rows, list(rows[0]), index)
    return len(rows)
