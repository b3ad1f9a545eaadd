"""Seeded histories that end now: as a rig's push list, and written straight into a store."""

import math
import random
from dataclasses import asdict

import sqlalchemy as sa

from data_sources.keys import push_id
from greenhouse.judging.examination import attach, examine
from greenhouse.readings import rollups
from greenhouse.service.demo import sample_leaf
from greenhouse.store import schema
from greenhouse.store.statements import insert_new
from greenhouse.times import DAY, MINUTE, to_seconds, utc_now

# Each sensor's mean, its swing over a day, and its noise.
SENSORS = {
    "temperature": (22, 3, 0.3),
    "humidity": (70, -6, 1),
    "soil_moisture": (58, 4, 0.5),
    "reservoir_distance": (12, 2, 0.2),
    "buffer_tank": (60, 5, 1),
    "nitrogen": (118, 2, 2),
    "phosphorus": (64, 1, 1),
    "potassium": (150, 2, 2),
}
# How often each relay comes on, and for how long, in minutes.
RELAYS = {
    "grow_light": (1440, 480),
    "fan": (180, 60),
    "buffer_pump": (480, 9),
    "sprinkler_pump": (720, 6),
    "soil_pump": (720, 6),
}
FRAME_SECONDS = 30 * MINUTE
FRAMES_WITH_PHOTOS = 4


def times(days, step):
    now = to_seconds(utc_now()) // MINUTE * MINUTE
    return range(now - days * DAY, now + 1, step)


def values(key, moments):
    if key in RELAYS:
        every, length = RELAYS[key]
        return [float(time // MINUTE % every < length) for time in moments]
    (mean, swing, noise), chance = SENSORS[key], random.Random(key)
    return [round(mean + swing * math.sin(math.tau * t / DAY) + chance.gauss(0, noise), 1) for t in moments]


def tree(days):
    """Every sensor and relay, every three minutes."""
    moments = times(days, 3 * MINUTE)
    columns = {"timestamp": moments} | {key: values(key, moments) for key in SENSORS | RELAYS}
    records = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return {"log": {push_id(record["timestamp"]): record for record in records}}


def add_devices(store, devices, keys, moments):
    """The database copies the first device's history to the others, which saves minutes."""
    with store.write() as connection:
        for key in keys:
            first, *others = (
                _add_series(connection, f"house{n + 1}", key, moments.step) for n in range(devices)
            )
            rows = [(first, *point) for point in zip(moments, values(key, moments), strict=True)]
            insert_new(connection, schema.readings, rows)
            rollups.refresh(connection, first, moments[0], moments[-1])
            for other in others:
                for table in (schema.readings, schema.rollups):
                    copy = sa.select(sa.literal(other), *table.c[1:]).where(table.c.series_id == first)
                    connection.execute(table.insert().from_select(table.c.keys(), copy))
                rollups.refresh(connection, other, moments[-1], moments[-1])


def _add_series(connection, device, key, step):
    rig = schema.devices
    if not connection.scalar(sa.select(rig.c.id).where(rig.c.key == device)):
        connection.execute(rig.insert().values(key=device, interval_seconds=step))
    series = schema.series.insert().values(
        device=device, sensor=key, kind="relay" if key in RELAYS else "sensor"
    )
    return connection.scalar(series.returning(schema.series.c.id))


def add_frames(store, days):
    """A diagnosed frame every half hour. The newest have their photos."""
    examination, chance = examine(store, sample_leaf(1), "tomato"), random.Random(0)
    found = {
        name: value for name, value in asdict(examination.diagnosis).items() if name in schema.diagnoses.c
    }
    frame = {"kind": "frame", "device": "camera", "file": "leaf.jpg", "rig_label": "Early_blight"}
    frames = [
        frame | {"key": str(time), "time": time, "rig_brown_percent": chance.uniform(10, 20)}
        for time in times(days, FRAME_SECONDS)
    ]
    with store.write() as connection:
        connection.execute(schema.pictures.insert(), frames)
        ids = connection.scalars(sa.select(schema.pictures.c.id).order_by(schema.pictures.c.time)).all()
        found |= {"measurable": True, "too_dark": False}
        rows = [found | {"picture_id": each, "lesion_percent": chance.uniform(4, 8)} for each in ids]
        connection.execute(schema.diagnoses.insert(), rows)
        for each in ids[-FRAMES_WITH_PHOTOS:]:
            attach(connection, each, examination)
