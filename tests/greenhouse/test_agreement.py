from datetime import timedelta

import pytest

from greenhouse.review.agreement import confidence_drift
from greenhouse.store.schema import diagnoses, pictures
from greenhouse.times import to_seconds, utc_now


def add_frames(store, days_ago, confidence, measurable=True):
    time = to_seconds(utc_now() - timedelta(days_ago))
    with store.write() as connection:
        for minute in range(20):
            frame = {"kind": "frame", "device": "camera", "key": f"{days_ago} {minute}", "file": "frame.jpg"}
            (added,) = connection.execute(
                pictures.insert(), frame | {"time": time + minute}
            ).inserted_primary_key
            answer = {"outcome": "review", "crop": "tomato", "reasons": [], "too_dark": not measurable}
            connection.execute(
                diagnoses.insert(),
                answer | {"picture_id": added, "confidence": confidence, "measurable": measurable},
            )


def test_drift_compares_a_week_of_readable_frames_with_the_month_before(store):
    add_frames(store, 1, 0.6)
    add_frames(store, 2, 0.1, measurable=False)
    add_frames(store, 50, 0.2)
    assert confidence_drift(store, "tomato", utc_now()) is None
    add_frames(store, 20, 0.9)
    drift = confidence_drift(store, "tomato", utc_now())
    assert (drift.recent, drift.earlier, drift.notable) == (pytest.approx(0.6), pytest.approx(0.9), True)
