"""Frames and uploads for the review queue, whatever the shipped model makes of any one photo."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import islice

from PIL import Image

from greenhouse.judging.examination import attach, examine
from greenhouse.judging.rejudging import choose_policy
from greenhouse.judging.uploads import save_upload
from greenhouse.photos.pictures import get_picture
from greenhouse.review.claims import is_sampled
from greenhouse.store.schema import pictures
from greenhouse.times import to_seconds
from inference import Policy, diagnose, observe
from tests.support.corpus import jpeg
from tests.support.scenes import retaken

NOON = datetime(2026, 6, 1, 12, tzinfo=UTC)
DOUBT_ALL, TRUST_ALL = Policy(1.01, 1.01), Policy(0, 0)


@cache
def leaves(corpus, count):
    """Field photos of different plants, each with nothing against it but the threshold."""

    def plain(photo):
        return (
            not observe(retaken(photo, 0)).flaws and diagnose(photo, policy=TRUST_ALL).outcome == "confident"
        )

    photos = (
        Image.open(path).convert("RGB").resize((640, 480)) for path in corpus.paths(setting="field")[::3]
    )
    return list(islice(filter(plain, photos), count))


def doubtful_uploads(store, corpus, count):
    choose_policy(store, "tomato", DOUBT_ALL)
    return [
        save_upload(store, jpeg(photo), f"leaf-{number}.jpg", "tomato")
        for number, photo in enumerate(leaves(corpus, count))
    ]


def add_frame(store, photo, hours=0, *, camera="camera", key=None, start=NOON, **answer):
    """Stores a frame as the recorder does. `answer` sets fields of the diagnosis, such as its label."""
    time = start + timedelta(hours=hours)
    examination = examine(store, photo, "tomato")
    examination = replace(examination, diagnosis=replace(examination.diagnosis, **answer))
    name = f"{time:%Y%m%d-%H%M}.jpg"
    row = {"kind": "frame", "device": camera, "key": key or name, "time": to_seconds(time), "file": name}
    with store.write() as connection:
        picture_id = connection.scalar(pictures.insert().values(row).returning(pictures.c.id))
        attach(connection, picture_id, examination)
    return get_picture(store, picture_id)


def sure(label):
    return {"outcome": "confident", "label": label, "reasons": ()}


def unsure(label):
    return {"outcome": "review", "label": label}


def sampled_key(camera="camera"):
    """The name of a frame that falls in the spot check."""
    return next(key for key in map(str, range(10_000)) if is_sampled(camera, key))
