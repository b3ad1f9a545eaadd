from datetime import timedelta

from PIL import Image

from greenhouse.config.settings import SETTINGS_FILE, update_settings
from greenhouse.readings.source_health import report
from greenhouse.times import to_seconds, utc_now
from inference import diagnose, label_name
from tests.dashboard.reading import tile, words
from tests.support.corpus import jpeg
from tests.support.rig import node


def test_a_healthy_rig_is_well_and_not_a_demo(greenhouse, show):
    greenhouse.wait(minutes=-30)
    greenhouse.record([{"moisture": 57}] * 10)
    page = show("overview")
    assert "All is well" in page.success[0].value
    assert (tile(page, "Soil moisture").value, tile(page, "Soil moisture").delta) == ("57 %", "On target")
    assert "Grow light: on" in words(page)
    assert "Demo" not in words(page)


def test_a_dry_soil_reading_that_is_six_hours_old_stays_an_alert(greenhouse, show):
    greenhouse.wait(hours=-6, minutes=-30)
    greenhouse.record([{"moisture": 12}] * 10 + [{"moisture": None}] * 120)
    page = show("overview")
    soil = tile(page, "Soil moisture")
    assert (soil.value, soil.delta, soil.proto.delta_description) == ("12 %", "Out of date", "6 hours ago")
    assert "soil moisture is too low" in words(page)
    assert not page.success


def test_a_silent_rig_shows_nothing_as_on_target_or_on(greenhouse, show):
    greenhouse.wait(hours=-3)
    greenhouse.record([{}] * 5)
    page = show("overview")
    assert "the rig has gone silent" in page.error[0].value
    assert {metric.delta for metric in page.metric} == {"Out of date"}
    assert "Grow light: unknown" in words(page)


def test_an_imported_table_that_has_ended_is_no_silent_rig(leafwatch, tmp_path, show):
    table = tmp_path / "log.csv"
    table.write_text("time,temperature\n2026-06-01T10:00:00Z,21\n2026-06-01T10:10:00Z,22\n")
    leafwatch("import", table)
    page = show("overview")
    assert "**Needs a look:** the imported readings have stopped" in page.warning[0].value
    assert "Import a newer file" in words(page)


def test_a_probe_that_never_worked_shows_no_number(greenhouse, show):
    greenhouse.wait(minutes=-15)
    greenhouse.record([{"kalium": 65535}] * 5)
    potassium = tile(show("overview"), "Potassium")
    assert (potassium.value, potassium.delta) == ("\N{EM DASH}", "Probe fault")


def test_a_failing_connection_gives_its_cause_beside_what_is_stored(greenhouse, store, show):
    greenhouse.wait(minutes=-6)
    greenhouse.record([{}] * 2)
    report(store, "memory", last_attempt=to_seconds(greenhouse.now), problem="Firebase refused the key.")
    page = show("overview")
    assert "Firebase refused the key." in words(page)
    assert tile(page, "Soil moisture").value == "55 %"
    assert not page.success


def test_each_of_several_rigs_can_be_chosen_and_all_raise_alerts(greenhouse, home, show):
    now, before = greenhouse.now, greenhouse.now - timedelta(days=3)
    greenhouse.recorder.take_snapshots([(now, {"uidA": node(before, moisture=33), "uidB": node(now)})])
    update_settings(home, devices={"uidA": {"name": "North"}, "uidB": {"name": "South"}})
    page = show("overview")
    assert tile(page, "Soil moisture").value == "55 %"
    assert "**North: the rig has gone silent**\nNo readings for 3 days" in words(page)
    assert tile(page.selectbox(key="rig").select("uidA").run(), "Soil moisture").value == "33 %"


def test_a_connected_rig_with_no_data_says_what_to_do_on_every_page(home, database, show):
    update_settings(home, firebase={"url": database.url})
    assert "No data yet" in words(show("overview"))
    assert "No data yet" in words(show("climate"))
    assert "No camera frames yet" in words(show("leaf_health"))


def test_a_broken_settings_file_is_one_sentence(store, home, show):
    (home / SETTINGS_FILE).write_text('timezone = "Mars/Olympus"')
    assert "is not a time zone" in words(show("overview"))


def test_the_reservoirs_cap_is_neither_full_nor_empty(greenhouse, show):
    greenhouse.wait(minutes=-6)
    greenhouse.record([{"waterlevel": 7}])
    assert tile(show("overview"), "Reservoir distance").delta == "75% full"
    greenhouse.record([{"waterlevel": 28}])
    assert tile(show("overview"), "Reservoir distance").delta == "Level unknown"


def test_a_sick_leaf_on_camera_is_not_all_well_even_at_night(rig, corpus, leafwatch, show):
    now = utc_now()
    photos = corpus.jpegs(10, label="late_blight", setting="lab")
    sick, found = next((p, d) for p in photos if (d := diagnose(p)).outcome == "confident")
    rig.report(now)
    rig.photograph(now - timedelta(hours=3), sick)
    rig.photograph(now - timedelta(minutes=5), jpeg(Image.new("RGB", (640, 480), (4, 5, 4))))
    leafwatch("connect", rig.database.url, "--bucket", rig.storage.name)
    leafwatch("sync")
    page = show("overview")
    assert f"latest photo may show {label_name(found.label).lower()}" in page.info[0].value
    assert "The latest readable frame" in words(page)
    assert not page.success
