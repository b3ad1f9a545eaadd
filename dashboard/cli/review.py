"""`leafwatch review`: the queue, without the dashboard."""

import getpass
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import tzinfo
from difflib import get_close_matches
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.table import Table

from dashboard.cli.errors import plain_errors, printable
from dashboard.wording import moment
from greenhouse.config.settings import load_settings
from greenhouse.errors import LeafwatchError
from greenhouse.files.export import decision_fields
from greenhouse.folder.home import home_folder
from greenhouse.photos.decisions import KIND_NAMES, Finding
from greenhouse.review.camera_setup import setup_notices
from greenhouse.review.deciding import Reviewer
from greenhouse.review.labels import known_labels, label_for
from greenhouse.review.queue import Case, decided_cases, extent, get_case, pictures_of, waiting_cases
from greenhouse.store import Store, open_store
from greenhouse.tabular import write_json_lines
from inference.cards import label_name
from training.folders import as_label

case_argument = click.argument("case_id", metavar="CASE", type=click.IntRange(1, 2**31 - 1))
by_option = click.option("--by", help="The name to record. Your login name unless given.")


@click.group()
def review() -> None:
    """List and decide the photos that wait for an agronomist."""


@review.command("list")
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True)
@click.option("--decided", is_flag=True, help="List the decided cases instead, the latest first.")
def list_cases(form: str, decided: bool) -> None:
    """List the waiting cases, urgent ones first. A spot check's label stays hidden until it is decided."""
    with _opened() as (store, zone):
        cases = decided_cases(store) if decided else waiting_cases(store)
        for notice in setup_notices(store):
            click.echo(f"A camera needs setting up. {notice.message}", err=True)
        if form == "json":
            write_json_lines((_record(store, case, zone) for case in cases), sys.stdout)
        elif cases:
            _print_table(store, cases, zone)
        else:
            click.echo("No case has been decided." if decided else "No case is waiting.", err=True)


@review.command()
@case_argument
@click.argument("label")
@click.option("--advice", help="What the grower should do.")
@click.option("--also", metavar="LABEL", help="A second disease on the same leaf.")
@by_option
def decide(case_id: int, label: str, advice: str | None, also: str | None, by: str | None) -> None:
    """Give a case a class, known or new, or one of: unusable, another-photo, lab.

    \b
    leafwatch review decide 12 early_blight --advice "Remove the lower leaves."
    """
    if not label.strip():
        raise click.BadParameter("it is empty; name a class.", param_hint="LABEL")
    kind = next((kind for kind in KIND_NAMES if kind == as_label(label)), None)
    if kind and also:
        raise click.UsageError("--also goes with a class; leave it out, or name the first disease.")
    with _opened() as (store, zone):
        case = get_case(store, case_id)
        known = known_labels(store, case.diagnosis.crop)
        finding = Finding(kind or "diagnosis", label, also, advice)
        (receipt,) = _reviewer(store, by).decide([case], finding)
    _say(f"Case {case.id}: {receipt.decision.finding.name}.")
    if not kind and (chosen := label_for(label, case.diagnosis.crop, known)) not in known:
        names = [*known, *KIND_NAMES]
        near = [name for name in names if chosen in name] or get_close_matches(chosen, names, 1)
        _say("That is a new class." + (f" If you meant {' or '.join(near)}, undo this." if near else ""))
    if earlier := receipt.replaced:
        _say(
            f"{earlier.who} had already decided it on {moment(earlier.time, zone)}: {earlier.finding.name}. "
            f"Both are on record; `leafwatch review undo {case.id}` goes back to that."
        )


@review.command()
@case_argument
@by_option
def undo(case_id: int, by: str | None) -> None:
    """Take back a case's latest decision. It stays on record."""
    with _opened() as (store, _):
        decision = get_case(store, case_id).decision
        if decision is None:
            raise LeafwatchError(
                f"Case {case_id} has no decision to undo; see `leafwatch review list --decided`."
            )
        standing = _reviewer(store, by).undo(decision)
    now = (
        f"{standing.who}'s decision stands: {standing.finding.name}" if standing else "it is undecided again"
    )
    _say(f"Case {case_id}: {now}.")


@contextmanager
def _opened() -> Iterator[tuple[Store, tzinfo]]:
    with plain_errors(), closing(open_store(home_folder())) as store:
        yield store, load_settings(home_folder()).zone


def _reviewer(store: Store, name: str | None) -> Reviewer:
    try:
        return Reviewer(store, getpass.getuser() if name is None else name)
    except (KeyError, OSError, ImportError):
        raise click.UsageError("This account has no login name; give yours with --by.") from None


def _say(text: str) -> None:
    click.echo(printable(text), err=True)


def _record(store: Store, case: Case, zone: tzinfo) -> dict[str, Any]:
    return {
        "case": case.id,
        "files": [picture.file for picture in pictures_of(store, case.id)],
        "label": None if case.blind else case.diagnosis.label,
        "confidence": None if case.blind else case.diagnosis.confidence,
        "reasons": case.reasons,
        "crop": case.diagnosis.crop,
        "kind": case.lead.kind,
        "time": case.lead.time.astimezone(zone).isoformat(),
        "cause": case.cause,
        "urgent": case.urgent,
        "plant": case.lead.plant,
        "note": case.lead.note,
    } | decision_fields(case.decision, zone)


def _print_table(store: Store, cases: list[Case], zone: tzinfo) -> None:
    last = "Decision" if cases[0].decision else "Why"
    table = Table("Case", "Taken", "Photos", "Best guess", last, box=box.SIMPLE_HEAD)
    for case in cases:
        frames = extent(store, case.id).count if case.lead.kind == "frame" else 1
        why = "Urgent. " * case.urgent + " ".join(case.reasons)
        cells = (
            str(case.id),
            moment(case.lead.time, zone),
            case.lead.file if frames == 1 else f"{frames:,} frames",
            "Hidden" if case.blind else label_name(case.diagnosis.label or "none"),
            f"{case.decision.finding.name}, by {case.decision.who}" if case.decision else why,
        )
        table.add_row(*map(printable, cells))
    Console(markup=False, emoji=False, highlight=False).print(table)
