"""A simulated PLANTESA rig, which writes the real rig's tree and holds its photos."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from data_sources.keys import push_id
from data_sources.memory import MemoryTree
from data_sources.simulation.camera import Camera
from data_sources.simulation.probes import read_probes
from data_sources.simulation.scenario import Scenario, Trouble
from data_sources.source import PhotoUnavailableError, Source

UID = "simulatedRig"
READING_INTERVAL = timedelta(minutes=3)
STORAGE_LINK = "https://firebasestorage.googleapis.com/v0/b/simulated.firebasestorage.app/o/{}?alt=media"

Snapshot = tuple[datetime, dict[str, Any]]


class SimulatedRig:
    def __init__(self, scenario: Scenario, photos: Sequence[Path] = ()) -> None:
        self.scenario = scenario
        self.camera = Camera(scenario, photos)
        self.tree = MemoryTree({})
        self._next_reading = self._next_photo = scenario.start
        self._stored_photos: dict[str, Callable[[], bytes]] = {}

    @property
    def source(self) -> Source:
        return Source("simulation", self.tree, self)

    def advance(self, until: datetime) -> list[Snapshot]:
        """Runs the rig up to this time. It overwrites its node, so each state of that is returned."""
        while self._next_photo <= until:
            if not any(
                self.scenario.has(t, self._next_photo) for t in (Trouble.OUTAGE, Trouble.SILENT_CAMERA)
            ):
                self._photograph(self._next_photo)
            self._next_photo += self.scenario.photo_interval
        snapshots = []
        while (time := self._next_reading) <= until:
            if not self.scenario.has(Trouble.OUTAGE, time):
                nodes = {UID: read_probes(self.scenario, time) | {"timestamp": self._stamp(time)}}
                self.tree.root["SensorsData"] = nodes
                snapshots.append((time, nodes))
            self._next_reading += READING_INTERVAL
        return snapshots

    def fetch(self, name: str) -> bytes:
        """A photo is drawn only when it is asked for."""
        if name not in self._stored_photos:
            raise PhotoUnavailableError("The simulated rig took no such photo.")
        try:
            return self._stored_photos[name]()
        except OSError as error:
            raise PhotoUnavailableError(f"The photo cannot be opened ({error.strerror}).") from error

    def _photograph(self, time: datetime) -> None:
        stamp = self._stamp(time)
        raw, labelled = f"photo_{stamp}.jpg", f"photo_{stamp}_brown_labeled.jpg"
        self._stored_photos[f"photos/{raw}"] = partial(self.camera.raw_photo, time)
        self._stored_photos[f"photos/{labelled}"] = partial(self.camera.labelled_photo, time)
        brown, label = self.camera.verdict(time)
        link = STORAGE_LINK.format(quote(f"photos/{labelled}", safe=""))
        due = (time + self.scenario.photo_interval).astimezone(self.scenario.zone)
        records: dict[str, dict[str, Any]] = {
            "brown_spots_percentage": {"filename": raw, "brown_percentage": brown},
            "leaf_conditions": {"filename": raw, "predicted_condition": label},
            "labeled_photos": {"filename": labelled, "labeled_photo_url": link},
            "next_photo_estimate": {"next_estimated_time": f"{due:%Y-%m-%d %H:%M:%S}"},
        }
        for path, record in records.items():
            self.tree.root.setdefault(path, {})[push_id(time.timestamp())] = record | {"timestamp": stamp}

    def _stamp(self, time: datetime) -> str:
        return f"{time.astimezone(self.scenario.zone):%Y-%m-%d_%H-%M}"
