from contextlib import closing
from pathlib import Path

import click

from dashboard.cli.errors import plain_errors, printable
from dashboard.cli.reports import print_report
from greenhouse.folder.home import home_folder
from greenhouse.judging.own_crops import CropNameError, add_crop
from greenhouse.store import open_store
from training.evaluation.tables import by_class, headline
from training.folders import UnusableFolderError


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--crop", required=True, help="The name that the crop will have everywhere.")
@plain_errors()
def train(folder: Path, crop: str) -> None:
    """Learn a new crop from FOLDER, which has one subfolder of photos for each class.

    Name the subfolder of sound leaves `healthy`.

    \b
    leafwatch train pepper-photos --crop pepper
    """
    with closing(open_store(home_folder())) as store:
        try:
            trained = add_crop(store, folder, crop)
        except CropNameError as error:
            raise click.UsageError(str(error)) from None
        except UnusableFolderError as error:
            raise click.ClickException(printable(str(error))) from None
    head, report = trained.head, trained.report
    print_report(report, [headline(report.sections), by_class(report.sections[0])], head.labels)
    for sentence in [*trained.unreadable, *trained.warnings]:
        click.echo(f"Warning: {printable(sentence)}", err=True)
    click.echo(
        f"Learned {head.crop}: {len(head.labels)} classes from {len(trained.kept):,} photos. "
        "Choose it on the Diagnose page or with --crop.",
        err=True,
    )
    if trained.unreadable:
        raise click.exceptions.Exit(1)
