import io
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import asdict, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from dashboard.cli.crop_choice import chosen_model, crop_option
from dashboard.cli.errors import plain_errors, printable
from greenhouse.folder.home import home_folder
from greenhouse.tabular import write_csv, write_json_lines
from inference import Diagnosis, Observation, UnreadablePhotoError, examine, find_photos, label_name
from inference.backbone import keep_to_one_core, load_backbone
from inference.mask_files import MaskFolder
from training.progress import each_photo

Examiner = Callable[[str], tuple[Diagnosis, Observation | None]]

ANSWERS = {"review": "Ask an agronomist", "no_leaf": "No leaf", "unreadable": "Unreadable"}


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PHOTO_OR_FOLDER...")
@crop_option
@click.option(
    "--format", "form", type=click.Choice(["table", "csv", "json"]), default="table", show_default=True
)
@click.option(
    "--masks",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a PNG here for each photo: 0 background, 1 leaf, 2 lesion.",
)
@click.option("--save", is_flag=True, help="Store the photos as uploads, so that doubtful ones reach Review.")
@plain_errors()
def diagnose(paths: tuple[str, ...], crop: str, form: str, masks: Path | None, save: bool) -> None:
    """Diagnose leaf photos. Folders are searched, with their subfolders.

    \b
    leafwatch diagnose leaf.jpg row-3 --format csv > results.csv
    """
    failures: list[str] = []
    files = list(_files(paths, failures))
    # The graph loads while the store does, for the cores that each photo will get.
    with ThreadPoolExecutor(initializer=keep_to_one_core if len(files) > 1 else None) as meanwhile:
        meanwhile.submit(load_backbone().graph.load)
        head, policy = chosen_model(crop)
    mask_folder = MaskFolder(masks) if masks else None

    def rows(examiner: Examiner) -> Iterator[dict[str, Any]]:
        for diagnosis, observation in each_photo(examiner, files, "Diagnosing"):
            row = asdict(diagnosis)
            if observation is None:
                failures.append(f"{diagnosis.file}: {diagnosis.reasons[0]}")
            if mask_folder:
                # What the masks take for a leaf in a photo that has none is background too.
                mask = observation.mask * (diagnosis.outcome != "no_leaf") if observation else None
                row["mask"] = None if mask is None else str(mask_folder.write(Path(row["file"]), mask))
            yield row

    if isinstance(sys.stdout, io.TextIOWrapper) and form != "table":
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    with ExitStack() as cleanup:
        results = rows(_saving(crop, cleanup) if save else partial(examine, head=head, policy=policy))
        if form == "json":
            write_json_lines(results, sys.stdout)
        elif form == "csv":
            write_csv(
                results, [field.name for field in fields(Diagnosis)] + ["mask"] * bool(masks), sys.stdout
            )
        elif files:
            _print_table(results)
            if head.notice:
                click.echo(head.notice, err=True)
    for failure in failures:
        click.echo(printable(failure), err=True)
    if failures:
        raise click.exceptions.Exit(1)


def _files(paths: Iterable[str], failures: list[str]) -> Iterator[str]:
    for path in paths:
        found = list(map(str, find_photos(Path(path)))) if Path(path).is_dir() else [path]
        if not found:
            failures.append(f"{path}: The folder has no JPEG, PNG, WebP, HEIC, BMP or TIFF photos.")
        yield from found


def _saving(crop: str, cleanup: ExitStack) -> Examiner:
    from greenhouse.judging.uploads import save_upload
    from greenhouse.photos.pictures import load_observation
    from greenhouse.store import open_store

    store = cleanup.enter_context(closing(open_store(home_folder())))

    def save(file: str) -> tuple[Diagnosis, Observation | None]:
        try:
            picture = save_upload(store, Path(file), Path(file).name, crop)
        except UnreadablePhotoError as error:
            return Diagnosis(file=file, outcome="unreadable", crop=crop, reasons=(str(error),)), None
        observation = load_observation(store, picture.id)
        assert picture.diagnosis
        assert observation
        return replace(picture.diagnosis, file=file), Observation.from_bytes(observation)

    return save


def _print_table(rows: Iterable[dict[str, Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    numbers = [Column(name, justify="right") for name in ("Confidence", "Lesion")]
    table = Table(Column("Photo", overflow="fold"), "Answer", *numbers, "Why", box=box.SIMPLE_HEAD)
    for row in rows:
        name = label_name(row["label"] or "")
        guess = f"Best guess: {name.lower()}. " if row["outcome"] == "review" else ""
        table.add_row(
            printable(row["file"]),
            ANSWERS.get(row["outcome"], name),
            "" if row["confidence"] is None else f"{min(row['confidence'], 0.99):.0%}",
            "" if row["lesion_percent"] is None else f"{row['lesion_percent']:.1f}%",
            guess + " ".join(row["reasons"]),
        )
    Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 200).print(
        table
    )
