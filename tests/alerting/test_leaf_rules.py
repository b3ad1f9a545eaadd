from datetime import timedelta

import pytest

from greenhouse.alerting.checking import check_alerts
from greenhouse.alerting.records import open_alerts
from greenhouse.config.settings import Settings
from greenhouse.readings.diary import add_entry
from tests.support.frames import decide, open_case, write_frame
from tests.support.greenhouse import START

HOUR = timedelta(hours=1)


class Camera:
    def __init__(self, store):
        self.store, self.now = store, START

    def shoot(self, labels, every=HOUR, **figures):
        ids = []
        for label in labels:
            self.now += every
            ids.append(write_frame(self.store, self.now, label, **figures))
        return ids

    def alerts(self):
        check_alerts(self.store, Settings(), self.now)
        return open_alerts(self.store)

    def kinds(self):
        return [alert.kind for alert in self.alerts()]


@pytest.fixture
def camera(store):
    return Camera(store)


def test_a_disease_comes_before_a_newer_warning_about_equipment(camera):
    camera.shoot(["early_blight"] * 4)
    camera.now += 5 * HOUR
    assert camera.kinds() == ["disease_suspected", "silent_camera"]


def test_a_disease_is_suspected_after_several_frames_and_outlasts_doubt_and_dark(camera):
    camera.shoot(["healthy", "late_blight", "healthy", "late_blight", "late_blight"])
    assert camera.kinds() == []
    camera.shoot(["late_blight"])
    (alert,) = camera.alerts()
    assert (alert.title, alert.severity, alert.since) == (
        "the camera suspects late blight",
        "warning",
        START + 2 * HOUR,
    )
    camera.shoot(["healthy"] * 30, outcome="review")
    camera.shoot([None] * 30, lit=False)
    assert camera.alerts() == [alert]
    camera.shoot(["healthy"] * 25)
    assert camera.kinds() == []


def test_a_decision_confirms_a_suspicion_and_an_undo_takes_that_back(camera, store):
    case = open_case(store, camera.shoot(["late_blight"] * 4))
    assert camera.kinds() == ["disease_suspected"]
    undo = decide(store, case, camera.now, "late_blight", "Bag row 3.")
    (alert,) = camera.alerts()
    assert (alert.kind, alert.severity, alert.advice) == ("disease_confirmed", "critical", "Bag row 3.")
    undo()
    assert camera.kinds() == ["disease_suspected"]
    decide(store, case, camera.now, "healthy")
    assert camera.kinds() == []


def test_a_confirmation_lapses_after_a_week_without_the_disease(camera, store):
    decide(store, open_case(store, camera.shoot(["healthy"], outcome="review")), camera.now, "leaf_mold")
    camera.shoot(["healthy"] * 6, every=24 * HOUR)
    assert camera.kinds() == ["disease_confirmed"]
    camera.shoot(["healthy"] * 2, every=24 * HOUR)
    assert camera.kinds() == []


@pytest.mark.parametrize(
    ("daily", "rising"),
    [((2, 2, 4, 5), True), ((2, 2, 2, 9), False), ((2, 9, 2, 2), False), ((9, 9, 9, 9), False)],
)
def test_lesions_must_rise_on_two_days_and_a_moved_camera_starts_afresh(camera, store, daily, rising):
    camera.now -= 8 * HOUR
    for lesions in daily:
        camera.shoot(["healthy"] * 4, every=6 * HOUR, lesions=lesions)
    assert camera.kinds() == ["lesions_rising"] * rising
    add_entry(store, "moved_camera", camera.now - 36 * HOUR)
    assert camera.kinds() == []


def test_a_result_repeated_in_the_dark_is_not_a_stuck_script(camera):
    camera.shoot(["healthy"], brown=3.5)
    camera.shoot([None] * 8, brown=3.5, lit=False)
    assert camera.kinds() == []
    camera.shoot(["healthy"] * 3, brown=3.5)
    assert camera.kinds() == ["repeated_result"]
    camera.shoot(["healthy"], brown=3.6)
    assert camera.kinds() == []


def test_a_camera_is_silent_after_it_has_missed_several_of_its_own_intervals(camera):
    camera.shoot(["healthy"] * 3, every=2 * HOUR)
    camera.now += 6 * HOUR
    assert camera.kinds() == []
    camera.now += HOUR
    assert camera.kinds() == ["silent_camera"]
    camera.shoot(["healthy"])
    assert camera.kinds() == []
