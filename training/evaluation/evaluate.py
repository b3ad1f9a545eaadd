"""Reports on a head from labelled photos."""

import csv
from collections.abc import Sequence
from pathlib import Path

from inference.backbone import Backbone
from inference.heads import Head
from inference.observation import Observation
from inference.observing import observe
from inference.photos import UnreadablePhotoError
from inference.results import Policy
from training.corpus import MANIFEST, Example, read_manifest
from training.evaluation.answers import Observed, sections
from training.evaluation.report import Report
from training.evaluation.safety import mask_figures, verdict_figures
from training.folders import UnusableFolderError, read_class_folders
from training.progress import each_photo


def observe_all(
    examples: Sequence[Example], backbone: Backbone | None = None
) -> tuple[list[Observed], list[str]]:
    """Also gives a sentence for each file that could not be read."""

    def attempt(example: Example) -> Observation | str:
        try:
            return observe(example.path, backbone)
        except UnreadablePhotoError as error:
            return f"{example.path}: {error}"

    results = list(zip(examples, each_photo(attempt, examples, "Diagnosing"), strict=True))
    observed = [(example, result) for example, result in results if isinstance(result, Observation)]
    return observed, [result for _, result in results if isinstance(result, str)]


def build_report(observed: Sequence[Observed], head: Head, policy: Policy, method: str) -> Report:
    masked = [pair for pair in observed if pair[0].crop in (head.crop, "mixed")]
    return Report(
        crop=head.crop,
        model=f"{head.model}/{head.version}",
        method=method,
        policy=policy,
        sections=sections(observed, head, policy),
        figures=[*verdict_figures(observed, head, policy), *mask_figures(masked)],
    )


def evaluate_folder(folder: Path, head: Head, policy: Policy) -> tuple[Report, list[str]]:
    """A corpus is judged on its test split; any other folder needs one subfolder for each class."""
    if (folder / MANIFEST).exists():
        examples = [e for e in _test_split(folder) if e.crop in (head.crop, "mixed", "none", "other")]
        method = "Measured on the test split of the corpus."
    else:
        examples, method = read_class_folders(folder, head.crop), f"Measured on the photos in {folder}."
    observed, unreadable = observe_all(examples) if _has_class(examples, head) else ([], [])
    if not _has_class([example for example, _ in observed], head):
        raise UnusableFolderError(
            f"{folder} has no readable photo of a {head.crop} class; name its subfolders from: "
            f"{', '.join(head.labels)}."
        )
    if outside := sorted({e.label for e in examples if e.crop == head.crop} - set(head.labels)):
        method += f" Not among the model's classes, and so not in its accuracy: {', '.join(outside)}."
    return build_report(observed, head, policy, method), unreadable


def _test_split(folder: Path) -> list[Example]:
    try:
        return read_manifest(folder, "test")
    except (KeyError, TypeError, UnicodeDecodeError, csv.Error):
        raise UnusableFolderError(
            f"{folder / MANIFEST} is not a corpus's manifest; rename it, and the subfolders are read instead."
        ) from None


def _has_class(examples: Sequence[Example], head: Head) -> bool:
    return any(example.crop == head.crop and example.label in head.labels for example in examples)
