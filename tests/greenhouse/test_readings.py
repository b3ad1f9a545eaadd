from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from greenhouse.intake.samples import MAX_SENSORS
from greenhouse.readings.devices import list_devices
from greenhouse.readings.history import summary
from greenhouse.readings.source_health import source_health
from tests.support.greenhouse import START, STEP
from tests.support.rig import UID, node

pytestmark = pytest.mark.both_databases

BERLIN = ZoneInfo("Europe/Berlin")


def whole_summary(house, sensor):
    return summary(house.store, house.channel(sensor), START, house.now)


def read(house, time, **node_arguments):
    house.now = time
    house.recorder.take_snapshots([(time, {UID: node(time, **node_arguments)})])


def test_the_rigs_fields_take_their_true_names(house):
    read(house, START)
    values = {key: channel.value for key, channel in house.status().device.channels.items()}
    assert values == {
        "temperature": 24.4,
        "humidity": 71.2,
        "soil_moisture": 55,
        "nitrogen": 118,
        "phosphorus": 64,
        "potassium": 150,
        "reservoir_distance": 21.3,
        "buffer_tank": 42,
        "grow_light": 1,
        "fan": 0,
        "buffer_pump": 0,
        "sprinkler_pump": 0,
        "soil_pump": 0,
    }


def test_an_unreadable_value_costs_only_itself(house):
    house.record([{"temperature": value, "humidity": 60} for value in (24.1, "24.3", "nan", None, "")])
    temperature = whole_summary(house, "temperature")
    assert (temperature.mean, temperature.count) == (pytest.approx(24.2), 2)
    assert house.values("humidity") == [60] * 5


def test_error_codes_are_faults_and_raise_no_heat_alert(house):
    house.record([{"temperature": value} for value in (22.0, 85.0, 22.2, -127, 22.4)])
    assert whole_summary(house, "temperature").high == 22.4
    assert house.values("temperature") == [22.0, None, 22.2, None, 22.4]
    assert house.status().state == "ok"


@pytest.mark.parametrize(
    ("row", "sensor", "value"),
    [
        ({"kalium": 65535}, "potassium", None),
        ({"kalium": 65535}, "nitrogen", 118),
        ({"natrium": 40000}, "nitrogen", None),
        ({"waterlevel": -1}, "reservoir_distance", None),
        ({"temperature": 0, "humidity": 0}, "temperature", None),
        ({"temperature": 0, "humidity": 0}, "humidity", None),
        ({"temperature": 0}, "temperature", 0),
        ({"temperature": -1}, "temperature", -1),
        ({"humidity": 102.5}, "humidity", 102.5),
        ({"humidity": 119}, "humidity", None),
        ({"soil_ph": "6.4", "firmware": "v2"}, "soil_ph", 6.4),
        ({"fan": 1200}, "fan_sensor", 1200),
        ({"relays": {"light": "OFF", "pump1": "ON"}}, "grow_light", 0),
        ({"relays": {"light": "OFF", "pump1": "ON"}}, "pump1", 1),
    ],
)
def test_what_a_field_means(house, row, sensor, value):
    house.record([row])
    assert house.values(sensor) == [value]


def test_new_values_beside_an_old_stamp_change_nothing(house):
    read(house, START, temperature=20)
    house.recorder.take_snapshots([(START + STEP, {UID: node(START, temperature=30)})])
    assert house.values("temperature") == [20]


def test_each_account_is_a_device_and_the_one_heard_last_comes_first(house):
    house.recorder.take_snapshots(
        [(START, {"z": node(START - timedelta(days=90)), "a": node(START), "junk": 5})]
    )
    assert [device.key for device in list_devices(house.store, house.settings)] == ["a", "z"]


def test_a_node_with_no_stamp_counts_only_when_it_changes(house):
    for step, temperature in enumerate([20, 20, 21, 21]):
        read(house, START + step * STEP, timestamp=None, temperature=temperature)
    assert house.times() == [START, START + 2 * STEP]


def test_a_stamp_in_2099_is_set_aside_and_never_the_latest(house):
    read(house, START, temperature=20)
    read(house, START + timedelta(hours=1), timestamp="2099-01-01_00-00", temperature=30)
    assert (house.channel("temperature").value, house.status().device.last_seen) == (20, START)
    assert source_health(house.store).undated_samples == 1


def test_both_runs_of_the_repeated_hour_are_kept(house):
    house.restart(timezone="Europe/Berlin")
    first = datetime(2026, 10, 25, 0, 30, tzinfo=UTC)
    read(house, first, zone=BERLIN, temperature=17)
    read(house, first + timedelta(hours=1), zone=BERLIN, temperature=16)
    times = [row["time"] for row in house.rows("temperature")]
    assert times == ["2026-10-25T02:30:00+02:00", "2026-10-25T02:30:00+01:00"]


def test_a_rig_that_dies_in_the_repeated_hour_is_not_recorded_twice(house):
    house.restart(timezone="Europe/Berlin")
    first = datetime(2026, 10, 25, 0, 30, tzinfo=UTC)
    read(house, first, zone=BERLIN)
    read(house, first + timedelta(hours=1), zone=BERLIN)
    assert house.times() == [first]


def test_exports_carry_the_greenhouses_offset(house):
    house.restart(timezone="Asia/Bangkok")
    read(house, datetime(2026, 6, 1, 23, 30, tzinfo=UTC))
    assert house.rows("temperature")[0]["time"] == "2026-06-02T06:30:00+07:00"


@pytest.mark.parametrize("zone", ["Europe/Berlin", "Australia/Sydney"])
def test_a_clock_in_another_zone_is_overruled_by_arrival_and_reported(house, zone):
    house.restart(timezone=zone)
    house.record([{}] * 3)
    assert house.times()[1:] == [START + 2 * STEP, START + 3 * STEP]
    assert zone in source_health(house.store).clock_problem


def test_a_wrong_zone_is_corrected_without_doubling_or_losing_a_reading(house):
    house.restart(timezone="Australia/Sydney")
    times = [START + timedelta(hours=hours) for hours in range(30)]
    for index, time in enumerate(times):
        read(house, time, temperature=index)
    assert house.times()[0] == START - timedelta(hours=3)
    house.restart(timezone="Australia/Sydney", rig_timezone="Asia/Jakarta")
    read(house, times[-1], temperature=29)
    assert house.times() == times
    assert whole_summary(house, "temperature").count == 30
    assert source_health(house.store).clock_problem is None


def test_the_light_setting_applies_to_the_past_too(house):
    house.record([{}] * 2)
    house.restart(invert_light=False)
    assert house.values("grow_light") == [0, 0]


def test_an_oversized_node_blocks_neither_its_neighbour_nor_the_next(house):
    deep = {}
    for _ in range(40):
        deep = {"in": deep}
    nodes = {"big": node(START, log="x" * 200_000), "deep": node(START, extra=deep), UID: node(START)}
    house.recorder.take_snapshots([(START, nodes)])
    assert house.recorder.tally.set_aside == 1
    assert [device.key for device in list_devices(house.store, house.settings)] == ["deep", UID]


def test_a_flood_of_fields_is_bounded_and_leaves_room_for_known_sensors(house):
    house.record([{f"Data{number}": 1 for number in range(300)}, {"co2": 420}])
    assert len(house.status().device.channels) < MAX_SENSORS + 10
    assert house.values("co2") == [420]
