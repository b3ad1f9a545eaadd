import json
import traceback

import pytest
from firebase_admin import db, exceptions

from data_sources import firebase, paging
from data_sources.credentials import load_key
from data_sources.firebase import BucketPhotos, FirebaseTree, database_url, firebase_app
from data_sources.keys import push_id
from data_sources.memory import MemoryTree
from data_sources.source import PhotoUnavailableError, SourceError
from tests.support.keys import private_key, secret_line, service_account
from tests.support.storage import BUCKET, refusing_storage

NOW = 1_780_000_000


@pytest.fixture
def app(database):
    with firebase_app(database.url, None) as app:
        yield app


@pytest.fixture(params=["live", "memory"])
def tree(request, app, database):
    return FirebaseTree(app) if request.param == "live" else MemoryTree(database.root)


def follow(tree, cursor=None):
    keys, more = [], True
    while more:
        records, cursor, more, *_ = paging.next_page(tree, "log", cursor, NOW)
        keys += records
    return keys, cursor


@pytest.mark.parametrize(
    "keys",
    [
        [push_id(NOW - 100 + index) for index in range(11)],
        ["1", "2", "3", "4", "5", "9", "10", "100"],
        ["a", "b", "c & d", "e+f", "g%20", "h", "i"],
        [],
    ],
)
@pytest.mark.parametrize("no_match", [None, {}])
def test_paging_reads_each_record_once_in_the_servers_order(tree, database, monkeypatch, keys, no_match):
    monkeypatch.setattr(paging, "PAGE_SIZE", 3)
    database.no_match = no_match
    database.set("log", {key: {"n": 1} for key in keys})
    assert follow(tree)[0] == keys


def test_a_key_typed_by_hand_does_not_hide_later_records(tree, database):
    database.set("log", {push_id(NOW - 60): 1, "test": 2})
    _, cursor = follow(tree)
    database.set(f"log/{push_id(NOW)}", 3)
    assert push_id(NOW) in follow(tree, cursor)[0]
    assert paging.newest(tree, "log", NOW) == {push_id(NOW): 3}


def test_the_fake_has_no_indexes(app):
    with pytest.raises(exceptions.InvalidArgumentError, match="Index not defined"):
        db.reference("log", app=app).order_by_child("timestamp").get()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (401, "refused access"),
        (403, "refused access"),
        (404, "region"),
        (402, "quota"),
        (429, "quota"),
        (500, "error 500"),
        (503, "not answering"),
        ("hang", "not answering"),
        ("drop", "not answering"),
        ("html", "not a database"),
    ],
)
def test_each_failure_is_one_plain_sentence(database, monkeypatch, fault, cause):
    monkeypatch.setattr(firebase, "TIMEOUT_SECONDS", 0.2 if fault == "hang" else 10)
    monkeypatch.setattr("urllib3.Retry.get_backoff_time", lambda _: 0)
    database.fault = fault
    with firebase_app(database.url, None) as app, pytest.raises(SourceError, match=cause):
        FirebaseTree(app).get("SensorsData")


@pytest.mark.parametrize(
    ("given", "plain"),
    [
        ("https://demo.firebaseio.com/SensorsData.json?auth=secret", "https://demo.firebaseio.com"),
        (
            " https://Demo.europe-west1.firebasedatabase.app/ ",
            "https://demo.europe-west1.firebasedatabase.app",
        ),
        ("http://127.0.0.1:9000/?ns=demo", "http://127.0.0.1:9000?ns=demo"),
    ],
)
def test_an_address_is_reduced_to_its_database(given, plain):
    assert database_url(given) == plain


@pytest.mark.parametrize(
    "url",
    [
        "https://demo.firebaseio.com.example.invalid",
        "https://demo.firebaseio.com@example.invalid",
        "http://demo.firebaseio.com",
        "http://example.invalid:9000?ns=demo",
        "https://console.firebase.google.com/project/demo/database",
    ],
)
def test_the_token_is_never_offered_to_another_host(url):
    with pytest.raises(SourceError, match="not a Realtime Database address"):
        database_url(url)


def test_a_key_loads_with_real_or_literal_line_breaks(tmp_path):
    flattened = service_account(private_key=private_key().replace("\n", "\\n"))
    (tmp_path / "key.json").write_text(json.dumps(service_account()), encoding="utf-8-sig")
    for key in (flattened, json.dumps(flattened), tmp_path / "key.json"):
        assert load_key(key).project_id == "demo"


@pytest.mark.parametrize(
    "breakage",
    [
        lambda: service_account(private_key=private_key()[:400]),
        lambda: service_account(type="user"),
        lambda: json.dumps(service_account())[:-20],
        lambda: json.dumps([private_key()]),
    ],
)
def test_a_broken_key_is_refused_without_being_printed(breakage):
    with pytest.raises(SourceError, match="service account key") as caught:
        load_key(breakage())
    assert secret_line() not in "".join(traceback.format_exception(caught.value))


def test_storage_gives_a_photo_and_names_one_that_is_missing_or_huge(app, storage, monkeypatch):
    storage.put("photos/a b.jpg", b"12345")
    photos = BucketPhotos(app, f"gs://{BUCKET}/")
    assert photos.fetch("photos/a b.jpg") == b"12345"
    with pytest.raises(PhotoUnavailableError, match="not in the bucket"):
        photos.fetch("photos/other.jpg")
    monkeypatch.setattr(firebase, "MAX_PHOTO_BYTES", 4)
    with pytest.raises(PhotoUnavailableError, match="over"):
        photos.fetch("photos/a b.jpg")


@pytest.mark.parametrize(
    ("status", "cause"), [(402, "free plan"), (403, "free plan"), (503, "not answering")]
)
def test_storage_that_fails_as_a_whole_says_why(app, monkeypatch, status, cause):
    with refusing_storage(status) as url:
        monkeypatch.setenv("STORAGE_EMULATOR_HOST", url)
        with pytest.raises(SourceError, match=cause):
            BucketPhotos(app, BUCKET).fetch("photos/a.jpg")
