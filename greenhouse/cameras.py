"""The cameras in the store, and the rigs that they stand beside."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from greenhouse.devices import Device
from greenhouse.files.device_names import given_names
from greenhouse.settings import Settings
from greenhouse.store import Store
from greenhouse.store.schema import pictures, samples
from greenhouse.times import from_seconds


@dataclass(frozen=True)
class Camera:
    key: str
    name: str
    last_frame: datetime


def list_cameras(store: Store, settings: Settings) -> list[Camera]:
    """The one with the latest frame comes first."""
    query = sa.select(pictures.c.device, sa.func.max(pictures.c.time)).where(pictures.c.kind == "frame")
    with store.read() as connection:
        rows = connection.execute(
            query.group_by(pictures.c.device).order_by(sa.func.min(pictures.c.id))
        ).all()
        from_files = given_names(connection)
    cameras = [
        Camera(
            key,
            settings.device(key).name
            or from_files.get(key, f"Camera {number}" if len(rows) > 1 else "Camera"),
            from_seconds(last),
        )
        for number, (key, last) in enumerate(rows, 1)
    ]
    return sorted(cameras, key=lambda camera: camera.last_frame, reverse=True)


def devices_beside(store: Store, camera: str, devices: Sequence[Device]) -> list[Device]:
    """Those that write to the camera's database, or else all."""

    def source_of(table: sa.Table, key: str) -> object:
        return connection.scalar(sa.select(table.c.source).where(table.c.device == key).limit(1))

    if len(devices) < 2:
        return list(devices)
    with store.read() as connection:
        source = source_of(pictures, camera)
        beside = [
            each
            for each in devices
            if each.key == camera or (source and source == source_of(samples, each.key))
        ]
    return beside or list(devices)
