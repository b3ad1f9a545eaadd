"""The `--crop` option, and the model that it stands for in this greenhouse."""

from contextlib import closing

import click

from greenhouse.folder.home import has_store, home_folder
from inference.heads import Head, UnknownCropError, shipped_head
from inference.results import Policy

crop_option = click.option(
    "--crop",
    default="tomato",
    show_default=True,
    type=lambda name: name.strip().lower(),
    metavar="CROP",
    help="Tomato, mango, rice, or a crop of your own.",
)


def chosen_model(crop: str) -> tuple[Head, Policy]:
    try:
        if not has_store(home_folder()):
            return shipped_head(crop), shipped_head(crop).policy
        # The database takes as long to import as a photo takes to diagnose.
        from greenhouse.judging.renewing import renew_heads
        from greenhouse.photos.heads import head_for, policy_for
        from greenhouse.store import open_store

        with closing(open_store(home_folder())) as store:
            renew_heads(store)
            return head_for(store, crop), policy_for(store, crop)
    except UnknownCropError as error:
        raise click.UsageError(str(error)) from None
