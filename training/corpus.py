"""A folder of labelled photos described by a `manifest.csv`, and the groups set aside for calibration."""

import csv
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

MANIFEST = "manifest.csv"
DISEASED = "diseased"  # sick, of an unknown kind
# Non-commercial photos may shape their own crop's head, never the weights that all crops share.
HEAD_ONLY_CROPS = frozenset({"mango"})
SET_ASIDE_SHARE = 0.2


@dataclass(frozen=True, kw_only=True)
class Example:
    """One labelled photo. Photos of one leaf or sitting share a `group`."""

    path: Path
    crop: str
    label: str
    group: str
    setting: str = ""
    source: str = ""
    split: str = "train"
    mask: Path | None = None


def read_manifest(folder: Path, split: str) -> list[Example]:
    with (folder / MANIFEST).open(encoding="utf-8-sig", newline="") as file:
        return [
            Example(
                path=folder / row["file"],
                mask=folder / row["mask"] if row["mask"] else None,
                **{key: row[key] for key in ("crop", "label", "group", "setting", "source", "split")},
            )
            for row in csv.DictReader(file)
            if row["split"] == split
        ]


def set_aside_groups(examples: Sequence[Example]) -> set[str]:
    """About a fifth of each source's photos of each class, in whole groups, and the same on every run.

    A tuned backbone has memorised its training photos, so only these can show how far to trust it.
    """
    strata: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for example in examples:
        strata[example.crop, example.source, example.label].append(example.group)
    chosen: set[str] = set()
    settled: set[str] = set()
    # A group can span strata; the small ones choose first, as they have the least room to correct.
    for groups in sorted(strata.values(), key=len):
        room = SET_ASIDE_SHARE * len(groups) - sum(group in chosen for group in groups)
        for group in sorted(set(groups) - settled, key=lambda name: hashlib.sha256(name.encode()).digest()):
            if (size := groups.count(group)) <= room:
                chosen.add(group)
                room -= size
        settled.update(groups)
    return chosen


def is_typical(example: Example) -> bool:
    """Tomato has field photos of most classes and is judged on those; other crops, on all that they have."""
    return example.crop != "tomato" or example.setting == "field"
