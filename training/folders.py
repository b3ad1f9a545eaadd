"""Reads a folder that has one subfolder of photos for each class."""

import re
from pathlib import Path

from inference.photos import find_photos
from training.corpus import Example


class UnusableFolderError(ValueError):
    """The message is one sentence for the user."""


def as_label(name: str) -> str:
    """One spelling for `Early Blight`, `early-blight` and `Early_blight`."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def read_class_folders(folder: Path, crop: str) -> list[Example]:
    """Folders that spell one name differently are one class. `Tomato___healthy` is tomato's `healthy`."""
    examples = [
        Example(path=path, crop=crop, label=label.removeprefix(f"{as_label(crop)}_"), group=str(path))
        for path in find_photos(folder)
        if path.parent != folder and (label := as_label(path.relative_to(folder).parts[0]))
    ]
    if not examples:
        raise UnusableFolderError(
            f"{folder} has no subfolders with photos; make one subfolder for each class."
        )
    if {example.label for example in examples} <= {"train", "test", "val", "valid", "validation"}:
        raise UnusableFolderError(f"{folder} is divided into train and test; give one of those subfolders.")
    return examples
