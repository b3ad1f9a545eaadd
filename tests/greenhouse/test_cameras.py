from datetime import timedelta

import pytest

from greenhouse.config.settings import Settings
from greenhouse.readings.cameras import devices_beside, list_cameras
from greenhouse.readings.devices import list_devices
from greenhouse.store.schema import samples
from tests.support.frames import write_frame
from tests.support.greenhouse import START, Greenhouse
from tests.support.rig import node

pytestmark = pytest.mark.both_databases
HOUR = timedelta(hours=1)


def test_cameras_are_numbered_as_they_came_and_listed_by_their_latest_frame(store):
    assert list_cameras(store, Settings()) == []
    for device, hours in [("west", 1), ("east", 5), ("north", 0), ("west", 3), ("east", -9)]:
        write_frame(store, START + hours * HOUR, device=device)
    write_frame(store, START + 9 * HOUR, device="phone", kind="upload")
    assert [(each.key, each.name, each.last_frame - START) for each in list_cameras(store, Settings())] == [
        ("east", "Camera 2", 5 * HOUR),
        ("west", "Camera 1", 3 * HOUR),
        ("north", "Camera 3", 0 * HOUR),
    ]


def test_a_camera_stands_beside_the_rigs_of_its_database(store):
    house = Greenhouse(store)
    house.recorder.take_snapshots([(START, {key: node(START) for key in ("near", "far")})])
    with store.write() as connection:
        connection.execute(samples.update().filter_by(device="far").values(source="another"))
    write_frame(store, START, device="placed", source="another")
    write_frame(store, START, device="unplaced")
    devices = list_devices(store, Settings())
    beside = {
        camera: sorted(each.key for each in devices_beside(store, camera, devices))
        for camera in ("placed", "unplaced", "near")
    }
    assert beside == {"placed": ["far"], "unplaced": ["far", "near"], "near": ["near"]}
