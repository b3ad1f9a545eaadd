"""A device that came in a file goes by the name that the file, or the person, gave it."""

import re

import sqlalchemy as sa

from greenhouse.config.settings import Settings
from greenhouse.store.import_schema import imported_frames, imported_series, imports
from greenhouse.store.schema import pictures, samples

# The stock rig's.
USUAL_CAMERA = "camera"
_ACCOUNT_ID = re.compile(r"[A-Za-z0-9]{20,}")


def given_names(connection: sa.Connection) -> dict[str, str]:
    """By key. A rig's key is no name, even where a file repeats it."""
    tabled = sa.select(imported_series.c.device).where(
        ~sa.exists().where(samples.c.device == imported_series.c.device)
    )
    first_frames = sa.select(sa.func.min(imported_frames.c.picture_id)).join(imports)
    first_frames = first_frames.where(imports.c.kind == "photos").group_by(imports.c.id)
    photographed = sa.select(pictures.c.device).where(pictures.c.id.in_(first_frames))
    keys = connection.scalars(tabled.union(photographed))
    return {key: key for key in keys if key != USUAL_CAMERA and not _ACCOUNT_ID.fullmatch(key)}


def key_of(name: str, settings: Settings) -> str:
    """People know a device by the name that it has in the settings."""
    return next((key for key, device in settings.devices.items() if device.name == name), name)
