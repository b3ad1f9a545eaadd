import logging
import threading
from contextlib import closing, suppress

import click

from dashboard.cli.errors import plain_errors, printable
from dashboard.cli.progress import describe, progress
from greenhouse.alerting.records import open_alerts
from greenhouse.connection import open_source, record_until
from greenhouse.errors import LeafwatchError
from greenhouse.health import source_health
from greenhouse.home import home_folder
from greenhouse.notifying.notifier import Notifier
from greenhouse.recorder import Recorder
from greenhouse.settings import load_settings
from greenhouse.store import open_store


@click.command()
@plain_errors()
def sync() -> None:
    """Record once, to the end of any backlog, and send any alerts. It is safe to interrupt and to repeat."""
    home = home_folder()
    settings = load_settings(home)
    with open_source(settings) as source, closing(open_store(home)) as store:
        recorder = Recorder(store, source, settings)
        with progress("Reading Firebase.") as show:
            tally = recorder.sync(show)
        notifier = Notifier(store, home)
        notifier.check(settings)
        notifier.send()
        health, alerts = source_health(store), open_alerts(store)
    if recorder.problem:
        raise LeafwatchError(recorder.problem)
    click.echo(describe(tally))
    for warning in [*health.warnings, *(f"{alert.heading}. {alert.message}" for alert in alerts)]:
        click.echo(printable(warning), err=True)


@click.command()
@plain_errors()
def record() -> None:
    """Record until stopped, without the dashboard. It rides out failures and follows the settings."""
    home = home_folder()
    with open_source(load_settings(home)) as source:
        click.echo(f"Recording from {source.name}; press Ctrl+C to stop.", err=True)
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.getLogger("greenhouse").addHandler(handler)
    with closing(open_store(home)) as store, suppress(KeyboardInterrupt):
        record_until(threading.Event(), store, home)
