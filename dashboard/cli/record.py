import logging
import threading
from contextlib import closing, suppress

import click

from dashboard.cli.errors import plain_errors, printable
from dashboard.cli.progress import describe, progress
from data_sources.firebase import database_url
from greenhouse.alerting.links import rig_name
from greenhouse.alerting.records import open_alerts
from greenhouse.config.settings import load_settings
from greenhouse.connections.opening import NOT_CONNECTED
from greenhouse.errors import LeafwatchError
from greenhouse.folder.home import home_folder
from greenhouse.polling.self_check import own_troubles
from greenhouse.readings.cameras import Camera, list_cameras
from greenhouse.readings.devices import Device, list_devices
from greenhouse.readings.source_health import source_health
from greenhouse.service.crew import record_until
from greenhouse.service.syncing import sync_all
from greenhouse.store import open_store
from greenhouse.times import utc_now


@click.command()
@plain_errors()
def sync() -> None:
    """Record once, to the end of any backlog, and send any alerts. It is safe to interrupt and to repeat.

    Beside a running recorder, it asks that one to read now and waits for it.
    """

    def waiting(name: str) -> None:
        click.echo(f"Another Leafwatch is recording {name}; waiting while it reads what is new.", err=True)

    home = home_folder()
    with closing(open_store(home)) as store:
        with progress("Reading Firebase.") as show:
            synced = sync_all(store, home, show, waiting)
        warnings = [*own_troubles(store, utc_now()), *source_health(store).warnings]
        settings = load_settings(home)
        devices: list[Device | Camera] = [*list_devices(store, settings), *list_cameras(store, settings)]
        for alert in open_alerts(store):
            name = rig_name(alert, devices)
            warnings.append(f"{alert.heading}{f' ({name})' if name else ''}. {alert.message}")
    if synced.tally is not None:
        click.echo(describe(synced.tally))
    for name in synced.elsewhere:
        click.echo(f"The running recorder has brought {name} up to date.")
    if synced.problems:
        raise LeafwatchError(" ".join(synced.problems))
    for warning in warnings:
        click.echo(printable(warning), err=True)


@click.command()
@plain_errors()
def record() -> None:
    """Record until stopped, without the dashboard. It rides out failures and follows the settings."""
    home = home_folder()
    with closing(open_store(home)) as store, suppress(KeyboardInterrupt):
        urls = [database_url(each.url) for each in load_settings(home).connections]
        if not urls:
            raise LeafwatchError(NOT_CONNECTED)
        click.echo(f"Recording from {', '.join(urls)}; press Ctrl+C to stop.", err=True)
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        logging.getLogger("greenhouse").addHandler(handler)
        record_until(threading.Event(), store, home)
