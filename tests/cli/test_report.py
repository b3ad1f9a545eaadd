import re

from greenhouse.config.settings import update_settings
from greenhouse.judging.uploads import save_upload
from greenhouse.readings.diary import add_entry
from tests.support.frames import write_frame
from tests.support.greenhouse import Greenhouse
from tests.support.rig import UID

LIVE = "<script>alert(1)</script>"


def test_the_report_tells_the_week_in_one_file_and_keeps_text_as_text(store, home, leafwatch, tmp_path):
    house = Greenhouse(store)
    house.record([{}] * 20 + [{"temperature": 41.5}] * 10 + [{}] * 20)
    add_entry(store, "sprayed", house.now, note=LIVE)
    write_frame(store, house.now, lesions=7.5)
    update_settings(home, devices={UID: {"name": LIVE}})
    leafwatch("report", tmp_path / "week.html", "--until", "2026-06-03")
    html = (tmp_path / "week.html").read_text(encoding="utf-8")
    for told in ("28 May to 3 Jun 2026", "Temperature is too high", "high 41.5 °C", "7.5%", "hours unknown"):
        assert told in html
    assert html.count("&lt;script&gt;") == 2
    assert not re.search(r"<script|<link|href=|src=\"(?!data:)", html)
    assert "41.5" not in leafwatch("report", "--until", "2026-06-10").stdout


def test_uploads_alone_make_a_report(store, corpus, leafwatch):
    save_upload(store, corpus.paths(setting="lab", label="late_blight")[0], LIVE, "tomato")
    html = leafwatch("report").stdout
    assert all(
        told in html for told in ("Late blight, says the model", "&lt;script&gt;", "No sensor reported")
    )
    assert "Uploaded photos" not in leafwatch("report", "--until", "2026-06-10").stdout


def test_a_report_that_cannot_be_made_says_why(store, leafwatch, tmp_path):
    assert "no data yet" in leafwatch("report", status=1).stderr
    Greenhouse(store).record([{}])
    assert "up to today" in leafwatch("report", "--until", "2999-01-01", status=2).stderr
    assert "no folder" in leafwatch("report", tmp_path / "absent" / "week.html", status=2).stderr
    (tmp_path / "keep.csv").write_text("time,temp")
    assert "is no report" in leafwatch("report", tmp_path / "keep.csv", status=2).stderr
    assert (tmp_path / "keep.csv").read_text() == "time,temp"
