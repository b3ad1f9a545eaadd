"""The demo greenhouse: a simulated rig, taken in by the ordinary recorder, in a store of its own."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from PIL.Image import Image

from data_sources.simulation.leaves import draw_leaf
from data_sources.simulation.rig import SimulatedRig
from data_sources.simulation.scenario import DEMO_FAULTS, MONTH, Scenario
from greenhouse.config.settings import Settings
from greenhouse.photos.pictures import list_pictures
from greenhouse.polling.recorder import Recorder
from greenhouse.readings.diary import Care, add_entry
from greenhouse.review.separating import ask_second_opinion
from greenhouse.store import open_store
from greenhouse.times import utc_now

# A quarter of a real rig's frames, so that the month is diagnosed while the visitor is still looking.
PHOTO_INTERVAL = timedelta(hours=2)
SEED = 5
DRAWN_CROP = "tomato"
# By the day of the simulated month.
DIARY: tuple[tuple[float, Care, str], ...] = (
    (7, "fed", "Weekly feed"),
    (14, "fed", "Weekly feed"),
    (21, "fed", "Weekly feed"),
    (26.1, "sprayed", "Copper, on the lower leaves"),
    (28, "fed", "Weekly feed"),
)


class Demo:
    """A month of readings is in `store` once this is made. Frames come with each step, newest first."""

    def __init__(
        self,
        folder: Path,
        settings: Settings,
        photos: Sequence[Path] = (),
        clock: Callable[[], datetime] = utc_now,
    ) -> None:
        start = clock().astimezone(UTC).replace(second=0, microsecond=0) - MONTH
        scenario = Scenario(
            start=start, seed=SEED, zone=settings.zone, faults=DEMO_FAULTS, photo_interval=PHOTO_INTERVAL
        )
        self.crop = settings.crop if photos else DRAWN_CROP
        self.store = open_store(folder)
        self.rig = SimulatedRig(scenario, photos)
        self._clock = clock
        # Given photos bring doubts of their own.
        self._asked = bool(photos)
        self.settings = Settings(timezone=settings.timezone, crop=self.crop)
        self._recorder = Recorder(self.store, self.rig.source, self.settings, clock)
        for day, care, note in DIARY:
            add_entry(self.store, care, start + timedelta(days=day), note=note)
        self.step()

    def step(self) -> bool:
        """Brings the rig up to now, and records. Returns whether more is waiting."""
        if snapshots := self.rig.advance(self._clock()):
            self._recorder.take_snapshots(snapshots)
        more = self._recorder.step()
        if not self._asked:
            self._ask_about_a_frame()
        return more

    def _ask_about_a_frame(self) -> None:
        """The model is sure of drawn leaves, and would leave a visitor nothing to review."""
        frames = list_pictures(self.store, "frame", having="photo")
        if earlier := [frame for frame in frames if frame.measurable][1:]:
            ask_second_opinion(self.store, earlier[0].id)
            self._asked = True


def sample_leaf(seed: int) -> Image:
    """A drawn leaf with early blight, for a visitor who has no photo at hand."""
    return draw_leaf(seed, lesion_percent=6 + seed % 10).photo
