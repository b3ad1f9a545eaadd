import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_sources.folder import FolderPhotos
from data_sources.keys import key_order, push_id, push_time
from data_sources.photo_urls import parse_photo_url
from data_sources.plantesa import PLANTESA
from data_sources.reader import flatten, read_capture, read_notice
from data_sources.source import PhotoUnavailableError, SourceError
from data_sources.values import as_number
from greenhouse.discovery.interpreting import Interpreter

KEY = "-OTBEd2-aaaaaaaaaaaa"
FIELDS = [
    "timestamp",
    "filename",
    "brown_percentage",
    "labeled_photo_url",
    "next_estimated_time",
    "relays",
    "outcome",
    "confidence",
    "Light",
]
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=4),
)


def test_a_push_id_holds_its_time():
    assert push_time(KEY) == 1750404600
    assert push_time("1750404600") is None


@given(st.integers(0, 2**32), st.integers(1, 2**20))
def test_push_ids_keep_their_time_and_sort_by_it(time, later):
    assert push_time(push_id(time)) == time
    assert key_order(push_id(time)) < key_order(push_id(time + later))


def test_keys_sort_as_on_the_server():
    keys = ["9", "10", "100", "-Oa", "007", "1750404600000", "a"]
    assert sorted(keys[3:] + keys[:3], key=key_order) == keys


@pytest.mark.parametrize(
    "written", ["nan", "inf", "", "1_000", "23,5", None, True, math.nan, 10**400, "1e999", 1e290, [1]]
)
def test_what_is_not_a_finite_number_is_missing(written):
    assert as_number(written) is None


@given(st.floats(-1e289, 1e289))
def test_a_number_reads_the_same_as_text(number):
    assert as_number(f" {number} ") == as_number(number) == number


def switches(node):
    return {key: value for key, _, value in Interpreter(PLANTESA.readings[0]).readings(flatten(node))}


def test_the_light_alone_is_inverted_and_stale_names_are_ignored():
    relays = {
        "Light": "OFF",
        "Fan": "OFF",
        "Left Pump": "ON",
        "Right Pump": "?",
        "light": "OFF",
        "pump1": "ON",
    }
    expected = {"grow_light": 1, "fan": 0, "sprinkler_pump": 1, "soil_pump": None}
    assert switches({"relays": relays}) == expected


@pytest.mark.parametrize(
    "pumps", [[None, {"on": True}, {"on": False}], {"1": {"on": True}, "2": {"on": False}}]
)
def test_numbered_pumps_read_the_same_from_an_array_and_a_map(pumps):
    assert switches({"pumps": pumps}) == {"pump1": 1, "pump2": 0}


@pytest.mark.parametrize(("due", "seconds"), [("2025-06-20 15:00:25", 1825), ("2025-06-20_15-00", 1800)])
def test_both_spellings_of_the_next_photo_are_read(due, seconds):
    record = {"timestamp": "2025-06-20_14-30", "next_estimated_time": due}
    assert read_notice(KEY, record, PLANTESA.notice_lists[0]).value == seconds


def test_the_no_echo_code_is_not_a_water_level():
    assert read_notice(KEY, {"waterlevel_percentage": -3.57}, PLANTESA.notice_lists[1]) is None


@given(anything)
def test_no_record_crashes_the_reader_or_names_a_raw_photo_elsewhere(record):
    for camera_list in PLANTESA.camera_lists:
        capture = read_capture(KEY, record, camera_list, PLANTESA, 1780000000)
        assert capture is None or capture.photo.startswith("photos/")
    read_notice(KEY, record, PLANTESA.notice_lists[0])
    switches({"relays": record, "pumps": record})


@pytest.mark.parametrize(
    "url",
    [
        "gs://demo/photos/a+b.jpg",
        "https://firebasestorage.googleapis.com/v0/b/demo/o/photos%2Fa+b.jpg?alt=media&token=secret",
        "https://storage.googleapis.com/demo/photos/a%2Bb.jpg?X-Goog-Signature=secret",
        "https://demo.storage.googleapis.com/photos/a+b.jpg",
        "https://storage.cloud.google.com/demo/photos/a+b.jpg",
    ],
)
def test_each_form_of_link_names_the_same_object(url):
    assert parse_photo_url(url) == ("demo", "photos/a+b.jpg")


@pytest.mark.parametrize("url", ["https://storage.googleapis.com.example.invalid/demo/a.jpg", "a.jpg", 7])
def test_any_other_link_names_nothing(url):
    assert parse_photo_url(url) is None


@pytest.mark.parametrize(
    "name", ["../private.jpg", "photos/../../private.jpg", "..\\private.jpg", "..", "a" * 5000]
)
def test_a_name_from_the_database_cannot_leave_the_photo_folder(tmp_path, name):
    (tmp_path / "private.jpg").write_bytes(b"private")
    (tmp_path / "photos").mkdir()
    with pytest.raises(PhotoUnavailableError):
        FolderPhotos(tmp_path / "photos").fetch(name)


def test_a_photo_folder_that_is_gone_is_named(tmp_path):
    with pytest.raises(SourceError, match="unmounted"):
        FolderPhotos(tmp_path / "unmounted").fetch("photos/a.jpg")
