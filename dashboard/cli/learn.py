from contextlib import closing

import click

from dashboard.cli.errors import plain_errors, printable
from greenhouse.config.settings import load_settings
from greenhouse.folder.home import home_folder
from greenhouse.judging import learning
from greenhouse.judging.renewing import renew_heads
from greenhouse.store import open_store
from inference import UnknownCropError


@click.command()
@click.option("--crop", help="The crop to refit. By default, the greenhouse's.")
@plain_errors()
def learn(crop: str | None) -> None:
    """Refit the model on this greenhouse's decisions, and use the refit if it tests better.

    The Model page goes back to an earlier one.
    """
    home = home_folder()
    with closing(open_store(home)) as store:
        renew_heads(store)
        try:
            learned = learning.learn(store, crop.strip().lower() if crop else load_settings(home).crop)
        except UnknownCropError as error:
            raise click.UsageError(str(error)) from None
    for sentence in learned.sentences:
        click.echo(printable(sentence))
