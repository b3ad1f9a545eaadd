import io
from datetime import timedelta

from PIL import Image

from greenhouse.leaves.time_lapse import time_lapse
from greenhouse.notifying.notifier import Notifier
from greenhouse.notifying.recipients import RECIPIENTS_FILE, add_recipient
from greenhouse.photos import storing
from greenhouse.readings.diary import add_entry
from tests.dashboard.reading import charts, tile, trace, words
from tests.support.frames import write_frame
from tests.support.inboxes import Webhook
from tests.support.rig import stamp

DAY = timedelta(days=1)


def test_overview_and_status_agree_and_an_acknowledged_alert_stays_open(greenhouse, show, leafwatch):
    greenhouse.wait(minutes=-90)
    greenhouse.record([{"temperature": 41}] * 10 + [{}] * 10 + [{"moisture": 15}] * 10)
    page = show("overview")
    (status,) = leafwatch("status", "--format", "json").records()
    (alert,) = status["alerts"]
    assert (status["state"], alert["kind"], alert["sensor"]) == ("warning", "too_low", "soil_moisture")
    assert alert["message"] in words(page)
    next(button for button in page.button if button.label == "Acknowledge").click().run()
    assert "Acknowledged" in words(page)
    assert "Needs a look" in page.warning[0].value
    page.session_state["earlier"] = True
    assert "Temperature rose to 41.0 °C" in words(page.run())


def test_a_value_just_off_target_is_no_alert_but_not_all_well(greenhouse, show):
    greenhouse.wait(minutes=-30)
    greenhouse.record([{}] * 9 + [{"moisture": 18}])
    page = show("overview")
    assert "soil moisture is off target just now" in page.info[0].value
    assert not page.success


def test_overview_says_when_notifications_cannot_be_sent(greenhouse, store, home, show):
    greenhouse.wait(minutes=-30)
    greenhouse.record([{"moisture": 15}] * 10)
    assert "not getting through" not in words(show("overview"))
    with Webhook() as hook:
        hook.status = 500
        add_recipient(home, "growers", hook.address)
        notifier = Notifier(store, home)
        notifier.check(greenhouse.settings)
        notifier.send()
    assert "Leafwatch keeps trying" in words(show("overview"))
    (home / RECIPIENTS_FILE).write_text("growers = [")
    assert f"{RECIPIENTS_FILE} cannot be read" in words(show("overview"))


def test_a_rig_is_offered_no_tab_that_it_lacks_the_sensors_for(greenhouse, show):
    greenhouse.recorder.take_snapshots(
        [(greenhouse.now, {"uid": {"co2": 600, "timestamp": stamp(greenhouse.now)}})]
    )
    assert [tab.label for tab in show("climate", section="Water").tabs] == ["Sensors", "Diary"]


def test_a_diary_entry_is_drawn_on_every_chart_with_its_note_as_text(greenhouse, store, show):
    greenhouse.wait(hours=-1)
    greenhouse.record([{}] * 20)
    add_entry(store, "sprayed", greenhouse.now - timedelta(minutes=30), note="<a href='x'>copper</a>")
    for section in ("Sensors", "Air and disease", "Water"):
        drawn = charts(show("climate", section=section))
        assert len(drawn) > 1
        for chart in drawn:
            (mark,) = chart["layout"]["annotations"]
            assert (mark["text"], mark["hovertext"]) == ("Sprayed", "&lt;a href='x'&gt;copper&lt;/a&gt;")


def test_hours_without_readings_show_as_unknown(greenhouse, show):
    greenhouse.wait(days=-3)
    greenhouse.record([{"humidity": 95}] * 19)
    greenhouse.wait(days=3, hours=-1)
    greenhouse.record([{}])
    page = show("climate", section="Air and disease")
    assert tile(page, "Humid hours").value.startswith("1 to ")
    assert tile(page, "Degree days").value == "\N{EM DASH}"
    assert "[Low]" not in words(page)


def test_a_moved_camera_breaks_the_lesion_trend(greenhouse, store, show):
    for days_ago, lesions in zip(range(5, 0, -1), (2, 2, 6, 12, 12), strict=True):
        write_frame(store, greenhouse.now - days_ago * DAY, lesions=lesions)
    assert "Getting worse" in words(show("leaf_health"))
    add_entry(store, "moved_camera", greenhouse.now - 3 * DAY)
    page = show("leaf_health")
    assert "Steady" in words(page)
    assert trace(page, "Lesion share")["y"] == [2, 2, None, 12, 12, None]


def test_the_time_lapse_plays_the_days_in_order(greenhouse, store):
    times = [greenhouse.now + number * DAY for number in range(3)]
    for time, colour in zip(times, ("red", "lime", "blue"), strict=True):
        with store.write() as connection:
            digest = storing.keep(connection, storing.encode(Image.new("RGB", (64, 48), colour)))
        write_frame(store, time, photo=digest)
    film = Image.open(io.BytesIO(time_lapse(store, [time.date() for time in times], times[0].tzinfo)))
    for channel in range(3):
        film.seek(channel)
        assert film.convert("RGB").getpixel((280, 210))[channel] > 200
