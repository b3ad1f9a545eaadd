"""`leafwatch serve`: the dashboard and its recorder."""

import errno
import socket
from contextlib import suppress
from pathlib import Path

import click

from dashboard.cli.errors import plain_errors


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next free one.")
@click.option(
    "--host",
    help="Default: 127.0.0.1, this machine alone. 0.0.0.0 shares it with the network, behind a sign-in.",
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
    from inference import find_photos

    demo_photos = list(find_photos(photos)) if photos else []
    if photos and not demo_photos:
        raise click.BadParameter(f"{photos} holds no photos; name a folder that does.", param_hint="--photos")
    try:
        if port:
            # Streamlit would end with no word of what to do.
            family = socket.AF_INET6 if ":" in (host or "") else socket.AF_INET
            socket.create_server((host or "127.0.0.1", port), family=family).close()
        with suppress(KeyboardInterrupt):
            run(host, port, browser=browser, demo_photos=demo_photos)
    except OSError as error:
        raise click.ClickException(
            f"Port {port} is in use, perhaps by another Leafwatch; stop that, or choose another --port."
            if error.errno == errno.EADDRINUSE
            else f"Cannot listen there ({error.strerror}); choose another --host or --port."
        ) from error
