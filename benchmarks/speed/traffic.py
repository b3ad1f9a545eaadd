"""What a month of recording the stock rig downloads from the Realtime Database."""

from contextlib import closing
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.results import Line
from greenhouse.config.settings import Firebase, Settings
from greenhouse.connections.opening import current_layout, open_source
from greenhouse.polling.recorder import Recorder
from greenhouse.service.follower import NEW_NODES_SECONDS
from greenhouse.store import open_store
from greenhouse.times import to_seconds
from tests.support.database import FakeDatabase
from tests.support.greenhouse import START
from tests.support.rig import Rig

FREE_BYTES = 10e9
# Firebase bills these too, and the fake has no TLS and few headers.
REPLY_BYTES, HANDSHAKE_BYTES = 700, 3500
MONTH_MINUTES = 30 * 1440


class Traffic(NamedTuple):
    """For a month."""

    requests: float
    kept_alive: float
    # If Firebase were to close the connection after every poll.
    never_kept: float


def month_of_traffic(home: Path, minutes: int = 720) -> Traffic:
    """Counted by the fake database while the real recorder and client poll it on a simulated clock.

    The rig reports every 3 minutes and photographs every 30, after a day that is already recorded. Each reply
    is charged its own bytes and 700 more, and each connection 3,500. Twelve hours hold everything that
    the recorder repeats, and are scaled to 30 days. Pages read only the store, so open tabs add nothing.
    """
    now, settings = START, Settings()
    with (
        FakeDatabase() as database,
        closing(open_store(home)) as store,
        open_source(Firebase(url=database.url)) as source,
    ):
        database.clock = lambda: now
        rig = Rig(database)
        rig.fill(now, [None] * 48)
        database.push("waterlevel_percentage", {"waterlevel_percentage": 60}, now)
        database.push("estimated_refill_time", {"estimated_refill_time": 86400}, now)
        current_layout(home, source, settings, to_seconds(now))
        recorder = Recorder(store, source, settings, lambda: now)
        recorder.sync()
        database.reset_counts()
        for minute in range(1, minutes + 1):
            if minute % 30 == 0:
                rig.photograph(now)
            now += timedelta(minutes=1)
            if minute % 3 == 0:
                rig.report(now)
            if minute * 60 % NEW_NODES_SECONDS == 0:
                current_layout(home, source, settings, to_seconds(now))
            while recorder.step():
                pass
    replies, scale = database.bytes_sent + REPLY_BYTES * len(database.requests), MONTH_MINUTES / minutes
    return Traffic(
        scale * len(database.requests),
        scale * (replies + HANDSHAKE_BYTES * database.connections),
        scale * (replies + HANDSHAKE_BYTES * minutes),
    )


def measure(scratch: Path):
    traffic = month_of_traffic(scratch / "traffic")
    for work, size in (
        ("Firebase traffic for a month, with any number of tabs open", traffic.kept_alive),
        ("The same, with a TLS handshake at every poll", traffic.never_kept),
    ):
        share = size / FREE_BYTES
        yield Line(work, f"{size / 1e6:.0f} MB", "the free 10 GB", f"{share:.1%}", "under 3%", share < 0.03)
