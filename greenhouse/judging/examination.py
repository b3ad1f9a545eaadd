"""Diagnoses a photo with this greenhouse's model, and stores what was found."""

from dataclasses import asdict, dataclass
from pathlib import Path

import sqlalchemy as sa
from PIL.Image import Image

from greenhouse.errors import LeafwatchError
from greenhouse.photos import storing
from greenhouse.photos.heads import head_for, policy_for
from greenhouse.review.filing import file_picture, is_decided
from greenhouse.store import Store
from greenhouse.store.schema import diagnoses, observations, pictures
from greenhouse.store.statements import upsert
from inference import Diagnosis, Observation, UnknownCropError, judge, measurable, observe, open_photo


@dataclass(frozen=True)
class Examination:
    jpeg: bytes
    observation: Observation
    diagnosis: Diagnosis


def examine(store: Store, photo: Path | bytes | Image, crop: str) -> Examination:
    """The slow part, done outside any transaction. Raises UnreadablePhotoError."""
    try:
        head = head_for(store, crop)
    except UnknownCropError as error:
        raise LeafwatchError(str(error)) from error
    upright = open_photo(photo)
    observation = observe(upright)
    diagnosis = judge(observation, head, policy_for(store, crop, head))
    return Examination(storing.encode(upright), observation, diagnosis)


def attach(connection: sa.Connection, picture_id: int, examination: Examination) -> None:
    """Stores it and files it for review. A picture that was decided keeps the answer that it had."""
    digest = storing.keep(connection, examination.jpeg)
    connection.execute(pictures.update().where(pictures.c.id == picture_id).values(photo=digest))
    observation = examination.observation
    upsert(connection, observations, picture_id=picture_id, data=observation.to_bytes())
    if connection.scalar(sa.select(is_decided(picture_id))):
        return
    upsert(
        connection,
        diagnoses,
        picture_id=picture_id,
        measurable=measurable(observation, examination.diagnosis),
        too_dark=bool(observation.too_dark),
        **{name: value for name, value in asdict(examination.diagnosis).items() if name in diagnoses.c},
    )
    file_picture(connection, picture_id)
