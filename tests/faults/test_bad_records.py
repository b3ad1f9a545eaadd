"""Whatever lies in a page, the good records round it are recorded, once."""

import json
from dataclasses import replace
from datetime import timedelta
from itertools import count

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from data_sources.keys import push_id
from data_sources.layout import Feed
from greenhouse.intake.samples import MAX_SENSORS
from greenhouse.photos.pictures import list_pictures
from greenhouse.polling import recorder
from greenhouse.polling.self_check import own_troubles
from greenhouse.times import to_seconds
from tests.support.greenhouse import STEP
from tests.support.rig import CAMERA_LISTS, UID, node

LOG = Feed(path="log", shape="list", device="shed", time=("timestamp",))
NAMES = (
    *("temperature", "humidity", "relays", "Light", "timestamp", "value", "filename", "brown_percentage"),
    *("predicted_condition", "labeled_photo_url", "next_estimated_time", "waterlevel_percentage"),
    *("outcome", "crop", "label", "confidence", "reasons", "0", "1"),
)
ODD = (
    *(1e308, -1e308, 5e-324, 10**400, -(2**63) - 1, float("nan"), float("inf"), "nan", "1e999", "", "\x00"),
    *("\ud800", "é" * 5000, "confident", "gs://b/\x00", 99999999999999, "9999-12-31T23:59:59-23:59"),
    *("0001-01-01T00:00+23:59", "9999-12-31_23-59", "2026-02-30_25-61", "1970-01-01_07-00", "٢٢٢٦-٤-٦"),
)
keys = st.sampled_from([*NAMES, "k" * 768, "漢" * 256, "\ud800", "a\x00", "²", " "]) | st.text(
    min_size=1, max_size=6
)
values = st.recursive(
    st.sampled_from(ODD) | st.booleans() | st.floats() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=5),
    max_leaves=8,
)
changes = st.dictionaries(st.sampled_from(NAMES), st.sampled_from(ODD) | values, min_size=1, max_size=5)


def nested(depth):
    return json.loads('{"a":' * depth + "1" + "}" * depth)


@pytest.fixture
def both(live):
    """The stock rig with a logger beside it."""
    layout = live.source.layout
    live.source = replace(live.source, photos=None, layout=replace(layout, readings=(*layout.readings, LOG)))
    live.restart()
    return live


@pytest.mark.both_databases
def test_no_record_holds_up_those_after_it(both, rig, database, caplog):
    rounds = count()

    @settings(max_examples=15, suppress_health_check=list(HealthCheck))
    @given(junk=values, changed=changes, key=keys)
    @example(junk=nested(200), changed={"timestamp": "9999-12-31T23:59:59-23:59"}, key="\ud800")
    @example(junk={"\ud800": 1, "a\x00": 2}, changed={"value": 1e308, "0": -1e308}, key="漢" * 256)
    @example(junk="x" * 200_000, changed={"timestamp": "0001-01-01T00:00+23:59"}, key="a\x00")
    @example(junk=10**400, changed={"temperature": float("nan"), "filename": "\x00"}, key="²")
    def check(junk, changed, key):
        both.now += 2 * STEP
        earlier, humidity = both.now - STEP, 20 + next(rounds)
        database.root = {}
        rig.report(both.now, humidity=humidity)
        rig.photograph(both.now)
        database.push("log", node(both.now, humidity=humidity), both.now)
        # Past the fake's own checks, since a reply need not be one that Firebase would send.
        database.root["SensorsData"] |= {"odd": node(earlier) | changed, key: junk}
        for path in ("log", *CAMERA_LISTS):
            arrived = to_seconds(earlier)
            bad = {push_id(arrived): junk, push_id(arrived + 1): node(earlier) | changed, key: junk}
            database.root[path] |= bad
        both.recorder.sync()

        assert both.recorder.problem is None
        now = both.now.astimezone(both.settings.zone).isoformat()
        latest = [(row["device"], row["value"]) for row in both.rows("humidity") if row["time"] == now]
        assert {(UID, humidity), ("shed", humidity)} <= set(latest)
        assert list_pictures(both.store, "frame", start=both.now)[-1].rig_label == "Early_blight"
        # None of these should need the last resort.
        assert not caplog.records

    check()
    assert both.recorder.sync().readings == 0
    assert both.status()


def test_a_record_that_breaks_the_reader_is_passed_over_and_named(both, database, monkeypatch, on_screen):
    read_record = recorder.read_record

    def brittle(feed, key, row, *rest):
        if row["temperature"] == 23:
            raise OverflowError
        return read_record(feed, key, row, *rest)

    monkeypatch.setattr(recorder, "read_record", brittle)
    for index in range(6):
        database.push("log", {"temperature": 20 + index}, both.now - timedelta(minutes=6 - index))
    assert (both.recorder.sync().set_aside, both.recorder.sync().set_aside) == (1, 0)
    assert both.values("temperature") == [20, 21, 22, 24, 25]
    on_screen("A record at /log")


def test_sensors_past_the_limit_are_named_and_cost_no_known_one(live, rig, on_screen):
    rig.report(live.now - STEP, **{f"probe{number}": number for number in range(60)})
    live.recorder.sync()
    assert not own_troubles(live.store, live.now)
    rig.report(live.now, temperature=21, **{f"other{number}": number for number in range(60)})
    live.recorder.sync()
    assert len(live.status().device.channels) == MAX_SENSORS
    assert live.channel("temperature").value == 21
    on_screen(f"{MAX_SENSORS} sensors a device")
