"""The cameras in the store, and the rigs that they stand beside."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from greenhouse.config.settings import Settings
from greenhouse.readings.device_names import given_names
from greenhouse.readings.devices import Device
from greenhouse.store import Store, schema
from greenhouse.store.schema import pictures, samples
from greenhouse.times import from_seconds


@dataclass(frozen=True)
class Camera:
    key: str
    name: str
    last_frame: datetime


def _cameras() -> sa.Select[str, int]:
    """Each one's key and latest time, first stored first. It leaps along an index, where GROUP BY scans."""
    frames = sa.select(pictures).where(pictures.c.kind == "frame")

    def among_frames(extreme: Any, *which: Any) -> Any:
        return frames.with_only_columns(extreme).where(*which).scalar_subquery()

    least_key = sa.func.min(pictures.c.device)
    keys = sa.select(among_frames(least_key).label("device")).cte(recursive=True)
    following = among_frames(least_key, pictures.c.device > keys.c.device)
    keys = keys.union_all(sa.select(following).select_from(keys).where(keys.c.device.is_not(None)))
    own = pictures.c.device == keys.c.device
    return (
        sa.select(keys.c.device, among_frames(sa.func.max(pictures.c.time), own))
        .where(keys.c.device.is_not(None))
        .order_by(among_frames(sa.func.min(pictures.c.id), own))
    )


_CAMERAS = _cameras()


def list_cameras(store: Store, settings: Settings) -> list[Camera]:
    """The one with the latest frame comes first."""
    with store.read() as connection:
        rows = connection.execute(_CAMERAS).all()
        from_files = given_names(connection)
    cameras = []
    for number, (key, last) in enumerate(rows, 1):
        usual = f"Camera {number}" if len(rows) > 1 else "Camera"
        cameras.append(
            Camera(key, settings.device(key).name or from_files.get(key, usual), from_seconds(last))
        )
    return sorted(cameras, key=lambda camera: camera.last_frame, reverse=True)


def devices_beside(store: Store, camera: str, devices: Sequence[Device]) -> list[Device]:
    """Those that write to the camera's database, or else all."""

    def source_of(table: sa.Table, key: Any) -> Any:
        return sa.select(table.c.source).where(table.c.device == key).limit(1).scalar_subquery()

    if len(devices) < 2:
        return list(devices)
    key = schema.devices.c.key
    with store.read() as connection:
        sharing = sa.select(key).where(source_of(samples, key) == source_of(pictures, camera))
        beside = {camera, *connection.scalars(sharing)}
    return [each for each in devices if each.key in beside] or list(devices)
