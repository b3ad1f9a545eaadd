import logging
import threading
from contextlib import closing, suppress

import click

from dashboard.cli.errors import plain_errors, printable
from dashboard.cli.progress import describe, progress
from data_sources.firebase import database_url
from greenhouse.alerting.records import open_alerts
from greenhouse.connection import NOT_CONNECTED
from greenhouse.errors import LeafwatchError
from greenhouse.health import source_health
from greenhouse.home import home_folder
from greenhouse.notifying.notifier import Notifier
from greenhouse.recording import record_until, sync_all
from greenhouse.settings import load_settings
from greenhouse.store import open_store


@click.command()
@plain_errors()
def sync() -> None:
    """Record once, to the end of any backlog, and send any alerts. It is safe to interrupt and to repeat."""
    home = home_folder()
    with closing(open_store(home)) as store:
        with progress("Reading Firebase.") as show:
            tally, problems = sync_all(store, home, show)
        settings, notifier = load_settings(home), Notifier(store, home)
        notifier.check(settings)
        notifier.send()
        health, alerts = source_health(store), open_alerts(store)
    if len(problems) < len(settings.connections):
        click.echo(describe(tally))
    if problems:
        raise LeafwatchError(" ".join(problems))
    for warning in [*health.warnings, *(f"{alert.heading}. {alert.message}" for alert in alerts)]:
        click.echo(printable(warning), err=True)


@click.command()
@plain_errors()
def record() -> None:
    """Record until stopped, without the dashboard. It rides out failures and follows the settings."""
    home = home_folder()
    urls = [database_url(each.url) for each in load_settings(home).connections]
    if not urls:
        raise LeafwatchError(NOT_CONNECTED)
    click.echo(f"Recording from {', '.join(urls)}; press Ctrl+C to stop.", err=True)
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.getLogger("greenhouse").addHandler(handler)
    with closing(open_store(home)) as store, suppress(KeyboardInterrupt):
        record_until(threading.Event(), store, home)
