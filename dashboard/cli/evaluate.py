from pathlib import Path

import click

from dashboard.cli.crop_choice import chosen_model, crop_option
from dashboard.cli.errors import plain_errors, printable
from dashboard.cli.reports import print_report
from training.evaluation.evaluate import evaluate_folder
from training.evaluation.tables import all_tables
from training.folders import UnusableFolderError


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@crop_option
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True)
@plain_errors()
def evaluate(folder: Path, crop: str, form: str) -> None:
    """Report how the model does on FOLDER, which has one subfolder of photos for each class.

    Use photos that it was not trained on: it has memorised those.

    \b
    leafwatch evaluate checked-photos --crop tomato
    """
    head, policy = chosen_model(crop)
    try:
        report, unreadable = evaluate_folder(folder, head, policy)
    except UnusableFolderError as error:
        raise click.ClickException(printable(str(error))) from None
    if form == "json":
        click.echo(report.model_dump_json())
    else:
        print_report(report, all_tables(report), head.labels)
    for sentence in unreadable:
        click.echo(printable(sentence), err=True)
    if unreadable:
        raise click.exceptions.Exit(1)
