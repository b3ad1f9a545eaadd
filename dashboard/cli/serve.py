"""`leafwatch serve`: the dashboard and its recorder."""

from contextlib import suppress
from pathlib import Path

import click

from dashboard.cli.errors import plain_errors


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next free one.")
@click.option(
    "--host",
    help="Default: 127.0.0.1, this machine alone. There is no sign-in, so share only on a network you trust.",
)
@click.option(
    "--photos",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of photos for the demo's camera, in place of drawn leaves.",
)
@click.option("--browser/--no-browser", default=True, help="Open the dashboard in a browser.")
@plain_errors()
def serve(port: int | None, host: str | None, photos: Path | None, browser: bool) -> None:
    """Open the dashboard and record; show the demo greenhouse until a rig is connected."""
    from dashboard.server import run
    from greenhouse.home import home_folder
    from greenhouse.store import open_store
    from inference import find_photos

    demo_photos = list(find_photos(photos)) if photos else []
    if photos and not demo_photos:
        raise click.BadParameter(f"{photos} holds no photos; name a folder that does.", param_hint="--photos")
    # Inside the server, a store that cannot be opened would be a traceback.
    open_store(home_folder()).close()
    try:
        with suppress(KeyboardInterrupt):
            run(host, port, browser=browser, demo_photos=demo_photos)
    except OSError as error:
        raise click.ClickException(
            f"Cannot listen on {host or 'this machine'} ({error.strerror}); choose another --host or --port."
        ) from error
