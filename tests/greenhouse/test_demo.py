from contextlib import closing
from datetime import UTC, datetime, timedelta

from data_sources.simulation.leaves import draw_leaf
from greenhouse.alerting.records import alerts_between
from greenhouse.alerting.status import device_statuses
from greenhouse.config.settings import Settings, update_settings
from greenhouse.photos.pictures import list_pictures
from greenhouse.photos.storing import load_photo
from greenhouse.readings.devices import has_data, list_devices
from greenhouse.readings.history import line, summary
from greenhouse.service.demo import Demo
from greenhouse.service.installation import Installation
from inference import open_photo

# Noon in the greenhouse.
NOW = datetime(2026, 6, 1, 5, tzinfo=UTC)


def test_the_demo_tells_its_story_and_goes_on_live(tmp_path):
    now = NOW
    demo = Demo(tmp_path, Settings(), clock=lambda: now)
    with closing(demo.store) as store:
        (status,) = device_statuses(store, Settings(), now)
        assert [(alert.kind, alert.sensor) for alert in status.alerts] == [("probe_fault", "potassium")]
        earlier = alerts_between(store, now - timedelta(days=30), now)
        assert [alert.kind for alert in earlier] == ["probe_fault", "too_high", "no_data"]
        month = (now - timedelta(days=30), now)
        humidity = status.device.channels["humidity"]
        assert summary(store, humidity, *month).high > 90
        assert line(store, humidity, *month).values.count(None) == 1
        assert summary(store, status.device.channels["temperature"], *month).high < 30

        while not list_pictures(store, having="photo", limit=1):
            demo.step()
        frames = list_pictures(store, "frame")
        assert (frames[0].time, frames[0].measurable, frames[-1].photo) == (now, True, None)

        while sum(frame.measurable for frame in list_pictures(store, "frame")) < 2:
            demo.step()
        assert [frame for frame in list_pictures(store, "frame") if frame.measurable][1].waiting

        now += timedelta(minutes=7)
        demo.step()
        assert list_devices(store, Settings())[0].last_seen == NOW + timedelta(minutes=6)


def test_the_demos_camera_can_show_given_photos(tmp_path):
    draw_leaf(1, 5).photo.resize((300, 200)).save(tmp_path / "mine.png")
    demo = Demo(tmp_path, Settings(), [tmp_path / "mine.png"], lambda: NOW)
    with closing(demo.store) as store:
        while not (frames := list_pictures(store, having="photo", limit=1)):
            demo.step()
        assert open_photo(load_photo(store, frames[0].photo)).size == (300, 200)


def test_the_demo_stays_out_of_the_real_store_and_ends_when_a_rig_is_connected(home, database):
    with closing(Installation(home)) as installation:
        view = installation.view()
        assert (view.is_demo, has_data(view.store), has_data(view.own_store)) == (True, True, False)
        update_settings(home, firebase={"url": database.url})
        assert not installation.view().is_demo
