"""Writes what a PLANTESA rig writes, to the fake database and to Storage."""

from datetime import timedelta
from urllib.parse import quote
from zoneinfo import ZoneInfo

from tests.support.storage import BUCKET

UID = "demoUid"
RIG_ZONE = ZoneInfo("Asia/Jakarta")
CAMERA_LISTS = ("brown_spots_percentage", "leaf_conditions", "labeled_photos", "next_photo_estimate")


def stamp(time, zone=RIG_ZONE):
    return time.astimezone(zone).strftime("%Y-%m-%d_%H-%M")


def node(time, zone=RIG_ZONE, **changes):
    """The ESP32's node with every value in its target. A change to None leaves that field out."""
    fields = {
        "temperature": 24.4,
        "humidity": 71.2,
        "moisture": 55,
        "waterlevel": 21.3,
        "wateranalog": 42,
        "natrium": 118,
        "phosphorus": 64,
        "kalium": 150,
        "relays": {
            "Light": "OFF",
            "Fan": "OFF",
            "Left Pump": "OFF",
            "Right Pump": "OFF",
            "Buffer Pump": "OFF",
        },
        "timestamp": stamp(time, zone),
    }
    return {name: value for name, value in (fields | changes).items() if value is not None}


class Rig:
    def __init__(self, database, storage=None):
        self.database = database
        self.storage = storage

    def report(self, time, uid=UID, **changes):
        self.database.set(f"SensorsData/{uid}", node(time, **changes))

    def photograph(
        self, time, photo=None, *, brown=3.8125, label="Early_blight", lists=CAMERA_LISTS, zone=RIG_ZONE
    ):
        """One camera cycle, or as much of it as `lists` names. Returns the raw photo's file name."""
        text = stamp(time, zone)
        raw, labelled = f"photo_{text}.jpg", f"photo_{text}_brown_labeled.jpg"
        link = (
            f"https://firebasestorage.googleapis.com/v0/b/{BUCKET}/o/{quote(f'photos/{labelled}', safe='')}"
        )
        due = time.astimezone(zone) + timedelta(minutes=30, seconds=25)
        records = {
            "brown_spots_percentage": {"filename": raw, "brown_percentage": brown},
            "leaf_conditions": {"filename": raw, "predicted_condition": label},
            "labeled_photos": {"filename": labelled, "labeled_photo_url": f"{link}?alt=media"},
            "next_photo_estimate": {"next_estimated_time": due.strftime("%Y-%m-%d %H:%M:%S")},
        }
        if photo:
            self.storage.put(f"photos/{raw}", photo)
            self.storage.put(f"photos/{labelled}", photo)
        for index, path in enumerate(lists):
            self.database.push(
                path, {"timestamp": text, **records[path]}, time + timedelta(seconds=12 + index)
            )
        return raw

    def fill(self, now, photos):
        """A rig that is alive at `now`, with one frame for each photo, half an hour apart."""
        self.report(now)
        for index, photo in enumerate(photos):
            self.photograph(
                now - timedelta(minutes=30 * (len(photos) - index) - 25), photo, brown=2.5 + index
            )
