"""A camera station on a clock that the test moves."""

from contextlib import contextmanager
from datetime import timedelta

from data_sources.firebase import firebase_app
from data_sources.firebase_writer import FirebaseWriter
from greenhouse.camera.lenses import open_lens
from greenhouse.camera.spool import Spool
from greenhouse.camera.station import Station
from inference import shipped_head
from tests.support.rig import RIG_ZONE


class Camera:
    def __init__(self, app, source, home, now, *, bucket=None, zone=RIG_ZONE, spool_bytes=10**7):
        self.now = now
        self.problems = []
        self.station = Station(
            lens=open_lens(str(source)),
            head=shipped_head("tomato"),
            policy=shipped_head("tomato").policy,
            spool=Spool(home, spool_bytes),
            writer=FirebaseWriter(app, bucket),
            zone=zone,
            interval=timedelta(minutes=30),
            on_shot=lambda _: None,
            on_problem=self.problems.append,
            clock=lambda: self.now,
        )

    def run(self, *minutes):
        """A step after each of these waits."""
        for wait in minutes:
            self.now += timedelta(minutes=wait)
            self.station.step()


@contextmanager
def running_camera(database, *arguments, **options):
    with firebase_app(database.url, None) as app:
        yield Camera(app, *arguments, **options)
