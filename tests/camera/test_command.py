import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from greenhouse.times import utc_now
from tests.support.storage import BUCKET, free_port

REPORTING = """
import sys
from dashboard.cli import main
try:
    main()
finally:
    print(sorted({"streamlit", "pandas", "sklearn", "plotly"} & set(sys.modules)))
"""


def run_camera(*options):
    command = [sys.executable, "-c", REPORTING, "camera", "--once", *map(str, options)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_it_writes_to_the_connected_rig_and_loads_no_dashboard(leafwatch, rig, video, tmp_path):
    rig.report(utc_now())
    leafwatch("connect", rig.database.url, "--bucket", BUCKET)
    result = run_camera("--source", video, "--keep", tmp_path / "kept")
    assert (result.returncode, result.stderr, result.stdout.splitlines()[-1]) == (0, "", "[]")
    (labelled,) = rig.database.get("labeled_photos").values()
    kept = sorted(path.name for path in (tmp_path / "kept").iterdir())
    assert kept == [f"photo_{labelled['timestamp']}.jpg", labelled["filename"]]


def test_a_network_cameras_snapshot_is_a_frame(leafwatch, database, corpus, tmp_path):
    (tmp_path / "capture.jpg").write_bytes(corpus.jpegs(1, setting="lab")[0])
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/capture.jpg"
        leafwatch("camera", "--once", "--url", database.url, "--source", address)
        server.shutdown()
    assert [record["measurable"] for record in database.get("leaf_conditions").values()] == [True]


def test_a_dead_stream_is_named_without_its_password(database):
    result = run_camera(
        "--url", database.url, "--source", f"rtsp://admin:hunter2@127.0.0.1:{free_port()}/live"
    )
    assert (result.returncode, database.root) == (1, {})
    assert "The stream gives no picture" in result.stderr
    assert "hunter2" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--source", "missing.mp4"], 1, "The source is not there"),
        (["--source", __file__], 1, "is not a video"),
        (["--source", ".", "--keep", "photos"], 2, "outside the watched folder"),
        (["--crop", "kale"], 2, "kale"),
    ],
)
def test_a_wrong_call_gets_one_sentence(leafwatch, database, options, status, cause):
    assert cause in leafwatch("camera", "--once", "--url", database.url, *options, status=status).stderr
