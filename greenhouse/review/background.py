"""What helps to decide a case: the same view earlier, the climate before it, and look-alikes decided here."""

from datetime import timedelta
from functools import lru_cache

import numpy as np
import sqlalchemy as sa

from greenhouse.config.sensors import Sensor
from greenhouse.config.settings import Settings
from greenhouse.photos.pictures import PICTURES, Picture, load_observation, picture_from
from greenhouse.readings.cameras import devices_beside
from greenhouse.readings.devices import list_devices
from greenhouse.readings.history import Summary, summary
from greenhouse.review.queue import Case, decided_cases
from greenhouse.store import Store
from greenhouse.store.schema import diagnoses, pictures
from greenhouse.times import to_seconds
from inference import Observation
from inference.heads import directions
from inference.pixels import Floats

DAYS_EARLIER = (3, 7)
CLIMATE_DAYS = 5
CLIMATE_SENSORS = ("temperature", "humidity", "soil_moisture")
# Of the latest decisions, so that the search costs the same in the third year as in the first month.
PRECEDENTS_SEARCHED = 200


def earlier_views(store: Store, frame: Picture) -> list[Picture]:
    """The camera's readable frames nearest to the same hour some days before, the latest first."""
    if frame.kind != "frame":
        return []
    found: list[Picture] = []
    for days in DAYS_EARLIER:
        then = to_seconds(frame.time - timedelta(days))
        query = (
            PICTURES.where(pictures.c.kind == "frame", pictures.c.time.between(then - 86400, then + 86400))
            .where(pictures.c.device == frame.device, diagnoses.c.measurable, pictures.c.photo.is_not(None))
            .order_by(sa.func.abs(pictures.c.time - then))
        )
        with store.read() as connection:
            found += map(picture_from, connection.execute(query.limit(1)))
    return found


def climate_before(store: Store, picture: Picture, settings: Settings) -> list[tuple[Sensor, Summary]]:
    """From the picture's rig, or else the one heard from last."""
    devices = devices_beside(store, picture.device, list_devices(store, settings))
    channels = [d.channels[key] for d in devices[:1] for key in CLIMATE_SENSORS if key in d.channels]
    start = picture.time - timedelta(CLIMATE_DAYS)
    return [
        (channel.sensor, figures)
        for channel in channels
        if (figures := summary(store, channel, start, picture.time))
    ]


def precedents(store: Store, case: Case, count: int = 3) -> list[Case]:
    """Diagnosed cases of the same crop, the most alike to the model first."""
    backbone = _backbone(case)
    own = _embedding(store, case.lead.id, backbone)
    known = {
        other: embedding
        for other in decided_cases(store, limit=PRECEDENTS_SEARCHED)
        if other.id != case.id and other.diagnosis.crop == case.diagnosis.crop
        if other.decision and other.decision.finding.label and other.lead.drawn == case.lead.drawn
        if (embedding := _embedding(store, other.lead.id, backbone)) is not None
    }
    if own is None or not known:
        return []
    likeness = directions(np.stack(list(known.values()))) @ own
    others = list(known)
    return [others[index] for index in np.argsort(-likeness)[:count]]


def _backbone(case: Case) -> str:
    return (case.diagnosis.model or "").rpartition("/")[0]


@lru_cache(maxsize=2 * PRECEDENTS_SEARCHED)
def _embedding(store: Store, picture_id: int, backbone: str) -> Floats | None:
    """None if another backbone made it, since theirs cannot be compared."""
    stored = load_observation(store, picture_id, look_again=False)
    observation = Observation.from_bytes(stored) if stored else None
    return observation.embedding.astype(np.float32) if observation and observation.model == backbone else None
