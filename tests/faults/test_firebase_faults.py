"""Each way in which Firebase fails, from the real client to the screen."""

from dataclasses import replace
from datetime import timedelta

import firebase_admin
import pytest

from data_sources import firebase
from data_sources.credentials import load_key
from data_sources.firebase import BucketPhotos, FirebaseTree, firebase_app
from data_sources.source import SourceError
from greenhouse.photos.pictures import list_pictures
from greenhouse.polling.self_check import own_troubles
from greenhouse.readings.source_health import source_health
from tests.dashboard.reading import words
from tests.support.database import FakeDatabase
from tests.support.greenhouse import STEP
from tests.support.keys import secret_line, service_account
from tests.support.rig import CAMERA_LISTS, stamp
from tests.support.storage import BUCKET, refusing_storage

FAULTS = {
    400: "too large",
    401: "refused access",
    402: "quota",
    403: "refused access",
    404: "no database at that address",
    412: "error 412",
    413: "too large",
    423: "quota",
    429: "quota",
    500: "error 500",
    503: "not answering",
    "hang": "not answering",
    "drop": "not answering",
    "html": "needs a sign-in",
    "region": "another region",
}


@pytest.fixture(autouse=True)
def impatient(request, monkeypatch):
    monkeypatch.setattr("urllib3.Retry.get_backoff_time", lambda _: 0)
    if "hang" in request.node.name:
        monkeypatch.setattr(firebase, "TIMEOUT_SECONDS", 0.7)


def frames(house):
    return list_pictures(house.store, "frame")


def use(house, **parts):
    house.source = replace(house.source, **parts)
    house.restart()


@pytest.mark.parametrize(("fault", "cause"), FAULTS.items())
def test_the_cause_is_on_screen_and_recording_resumes(live, rig, database, on_screen, fault, cause):
    live.now -= STEP
    rig.report(live.now, temperature=20)
    live.recorder.sync()
    live.now += STEP
    rig.report(live.now, temperature=21)
    rig.photograph(live.now)
    database.fault = fault
    live.recorder.sync()
    on_screen(cause)

    database.fault = None
    live.wait(minutes=1)
    while live.recorder.step():
        pass
    assert (live.values("temperature"), len(frames(live))) == ([20, 21], 1)
    assert source_health(live.store).problem is None


@pytest.mark.parametrize(("token_fault", "cause"), [(400, "current service account key"), (None, "secure")])
def test_a_revoked_key_or_an_untrusted_connection_also_names_the_clock(
    live, database, on_screen, token_fault, cause
):
    """The fake plays the token service, which refuses. Spoken to in TLS, it fails the handshake."""
    live.record([{}])
    database.fault = token_fault
    address = database.url.removeprefix("http://").partition("?")[0]
    key = load_key(service_account(token_uri=f"{'http' if token_fault else 'https'}://{address}/token"))
    options = {"databaseURL": f"https://{address}", "httpTimeout": 5}
    app = firebase_admin.initialize_app(key, options, name="revoked")
    try:
        use(live, tree=FirebaseTree(app))
        live.recorder.sync()
    finally:
        firebase_admin.delete_app(app)
    on_screen(cause)
    assert "clock" in live.recorder.problem
    assert secret_line() not in live.recorder.problem


@pytest.mark.parametrize("closed", ["SensorsData", "brown_spots_percentage"])
def test_a_path_that_the_rules_close_holds_up_no_other(live, rig, database, closed):
    rig.fill(live.now, [None])
    database.fault, database.faulty_path = 401, closed
    live.recorder.sync()
    assert frames(live)[0].rig_label == "Early_blight"
    assert "refused access" in source_health(live.store).problem


@pytest.mark.parametrize("limit", ["theirs", "ours"])
def test_an_oversized_page_is_read_in_parts_and_an_oversized_record_passed_over(
    live, rig, database, monkeypatch, on_screen, limit
):
    if limit == "theirs":
        database.max_response_bytes = 3000
    else:
        monkeypatch.setattr(firebase, "MAX_REPLY_BYTES", 3000)
    for index in range(40):
        label = "x" * 4000 if index in (0, 20) else "healthy"
        rig.photograph(live.now - index * STEP, label=label, lists=["leaf_conditions"])
    tally = live.recorder.sync()
    assert (tally.frames, tally.set_aside, live.recorder.problem) == (38, 2, None)
    on_screen("was passed over")
    rig.photograph(live.now + STEP, lists=["leaf_conditions"])
    assert (live.recorder.sync().frames, live.recorder.tally.set_aside) == (1, 0)


@pytest.mark.parametrize("no_match", [None, {}])
def test_a_push_that_was_sent_twice_is_one_frame(live, rig, database, no_match):
    database.no_match = no_match
    for _ in range(2):
        rig.photograph(live.now - timedelta(minutes=1), lists=CAMERA_LISTS * 2)
        live.recorder.sync()
        live.wait(seconds=1)
    assert (len(frames(live)), live.recorder.problem, own_troubles(live.store, live.now)) == (1, None, [])


@pytest.mark.parametrize(
    ("status", "cause"), [(402, "free plan"), (403, "free plan"), (503, "not answering")]
)
def test_storage_that_refuses_stops_no_reading(live, rig, monkeypatch, leafwatch, show, status, cause):
    rig.fill(live.now, [None])
    with refusing_storage(status) as url, firebase_app(rig.database.url, None) as app:
        monkeypatch.setenv("STORAGE_EMULATOR_HOST", url)
        use(live, photos=BucketPhotos(app, BUCKET))
        live.recorder.sync()
    assert live.status().state == "ok"
    assert cause in leafwatch("status").output
    assert cause in words(show("overview"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "not in the bucket"), (b"x" * 300_001, "is over"), (b"<html>", "not a JPEG")],
    ids=["missing", "oversized", "damaged"],
)
def test_a_bad_object_is_named_and_holds_up_no_other(
    live, rig, corpus, monkeypatch, leafwatch, show, content, cause
):
    monkeypatch.setattr(firebase, "MAX_PHOTO_BYTES", 300_000)
    rig.fill(live.now, [corpus.jpegs(1)[0], content])
    live.recorder.sync()
    assert [bool(frame.diagnosis) for frame in frames(live)] == [False, True]
    assert cause in leafwatch("status").output
    assert cause in words(show("overview"))


@pytest.mark.parametrize("error", [SourceError("Refused."), IndexError()], ids=["refused", "unforeseen"])
def test_one_photo_that_always_fails_holds_up_no_other(live, rig, corpus, error):
    rig.photograph(live.now - STEP, corpus.jpegs(1)[0], lists=CAMERA_LISTS[:1])
    cursed, photos = rig.photograph(live.now, lists=CAMERA_LISTS[:1]), live.source.photos

    class Cursed:
        def fetch(self, name):
            if name.endswith(cursed):
                raise error
            return photos.fetch(name)

    use(live, photos=Cursed())
    live.recorder.sync()
    live.recorder.sync()
    assert [bool(frame.diagnosis) for frame in frames(live)] == [False, True]
    assert source_health(live.store).photo_problem


def test_no_link_in_the_database_is_followed(live, rig, database, corpus):
    with FakeDatabase() as trap:
        host = trap.url.removeprefix("http://").partition("?")[0]
        links = [
            f"http://{host}/a.jpg",
            f"http://{host}/v0/b/{BUCKET}/o/a.jpg",
            f"gs://{BUCKET}/http://{host}/a.jpg",
            f"gs://{BUCKET}/..",
            f"gs://{BUCKET}/../../../b",
        ]
        for index, link in enumerate(links):
            time = live.now - index * STEP
            database.push(
                "labeled_photos",
                {"timestamp": stamp(time), "labeled_photo_url": link, "filename": link},
                time,
            )
        rig.photograph(live.now - 9 * STEP, corpus.jpegs(1)[0])
        live.recorder.sync()
        assert not trap.connections
    assert [bool(frame.labelled_photo) for frame in frames(live)] == [False] * 5 + [True]
