import json
import os
import threading
from datetime import timedelta

import pytest

from greenhouse.alerting.checking import check_alerts
from greenhouse.alerting.records import acknowledge, snooze
from greenhouse.config.settings import update_settings
from greenhouse.errors import LeafwatchError
from greenhouse.notifying.notifier import Notifier
from greenhouse.notifying.outbox import undelivered
from greenhouse.notifying.recipients import RECIPIENTS_FILE, add_recipient, load_recipients, set_heartbeat
from greenhouse.service.crew import record_until
from greenhouse.times import utc_now
from tests.browser.driving import wait_until
from tests.support.frames import decide, open_case, write_frame
from tests.support.greenhouse import START, Greenhouse
from tests.support.inboxes import Webhook, mail_server
from tests.support.rig import node

DRY, HOT = {"moisture": 15}, {"temperature": 41}
TOO_DRY, NOT_DRY = "Needs a look: soil moisture is too low", "Cleared: soil moisture is too low"
DIGEST = "Daily digest from the greenhouse"


@pytest.fixture
def hook(home):
    with Webhook() as hook:
        add_recipient(home, "growers", hook.address)
        yield hook


@pytest.fixture
def live(house, home):
    """Records for some hours, then notifies as a newly started program would."""

    def run(row=None, hours=0.5):
        if row is not None:
            house.record([row] * round(20 * hours))
        notifier = Notifier(house.store, home, lambda: house.now)
        notifier.check(house.settings)
        notifier.send()

    return run


def test_a_hovering_value_is_sent_once_and_cleared_once_across_restarts(house, hook, live):
    house.restart(notifications={"public_url": "http://127.0.0.1:8501/"})
    for moisture in (19, 20.4, 19.5, 20.6, 19, 25):
        live({"moisture": moisture})
        live()
    assert hook.titles == [TOO_DRY, NOT_DRY]
    assert hook.messages[0]["message"].splitlines() == [
        "Soil moisture fell to 19 %, below its minimum of 20 %.",
        "Since 1 Jun, 07:33.",
        "Feel the soil, and water if it is dry.",
        "http://127.0.0.1:8501/climate?sensors=Soil+moisture",
    ]


def test_a_warning_that_recurs_every_night_becomes_one_digest_a_day(hook, live):
    live({}, 12.5)
    for _night in range(3):
        for row in (DRY, {}, DRY, {}):
            live(row, 1)
        live({}, 10)
        live({}, 10)
    assert hook.titles == [TOO_DRY, NOT_DRY, DIGEST, DIGEST, DIGEST]
    assert "Soil moisture is too low, 2 times" in hook.messages[-1]["message"]


def test_a_rig_whose_wifi_keeps_dropping_stops_flooding_but_a_long_outage_is_sent(house, hook, live):
    for _drop in range(6):
        house.wait(minutes=20)
        live()
        live({})
    assert sum("Act now" in title for title in hook.titles) == 3
    hook.messages.clear()
    house.wait(minutes=80)
    live()
    assert hook.titles == ["Act now: the rig has gone silent"]


def test_quiet_hours_hold_a_warning_and_let_a_critical_alert_pass(house, hook, live):
    house.restart(notifications={"quiet_hours": {"start": "22:00", "end": "09:00"}})
    live(DRY)
    assert hook.titles == []
    live(DRY | HOT)
    assert hook.titles == ["Act now: temperature is too high"]
    live(DRY | HOT, 1)
    assert hook.titles[1:] == [TOO_DRY]


def test_a_snooze_is_silent_until_it_ends_and_critical_breaks_an_acknowledgement(house, hook, live):
    live(DRY)
    alert = house.status().alerts[0]
    snooze(house.store, alert.id, house.now + timedelta(hours=2))
    live(DRY, 1.5)
    assert hook.titles == [TOO_DRY]
    live(DRY, 1)
    live(DRY)
    assert hook.titles == [TOO_DRY] * 2
    acknowledge(house.store, alert.id, house.now)
    live(DRY, 24)
    assert (len(hook.titles), house.status().state) == (2, "warning")
    live({"moisture": 6})
    assert hook.titles[2:] == ["Act now: soil moisture is too low"]


def test_an_open_alert_that_nobody_acknowledged_is_in_the_next_digest(hook, live):
    live(DRY)
    live(DRY, 24.5)
    assert hook.titles == [TOO_DRY, DIGEST]


def test_a_failed_message_is_retried_after_a_restart_in_order_and_only_where_it_failed(
    house, home, hook, live
):
    with Webhook() as working:
        add_recipient(home, "growers", working.address)
        hook.status = 500
        live(DRY)
        live({})
        assert (hook.titles, list(undelivered(house.store).values())) == ([], [2])
        hook.status = 200
        live({})
        live({})
        assert hook.titles == working.titles == [TOO_DRY, NOT_DRY]


def test_an_import_of_old_data_sends_nothing(house, hook, live, leafwatch, tmp_path):
    old = node(START - timedelta(days=40), **HOT)
    (tmp_path / "old.json").write_text(json.dumps({"SensorsData": {"oldRig": old, "demoUid": old}}))
    live(DRY)
    leafwatch("import", tmp_path / "old.json")
    live(DRY)
    assert hook.titles == [TOO_DRY]
    states = {record["device"]: record for record in leafwatch("status", "--format", "json").records()}
    assert {alert["kind"] for alert in states["oldRig"]["alerts"]} == {"no_data", "too_high"}


def test_trouble_from_old_data_is_sent_once_the_rig_is_heard_and_still_has_it(store, home, hook):
    house = Greenhouse(store)
    house.record([DRY] * 10)
    for days, sent in ((5, []), (0, [TOO_DRY])):
        house.wait(days=days) if days else house.record([DRY])
        notifier = Notifier(store, home, lambda: house.now)
        notifier.check(house.settings)
        notifier.send()
        assert hook.titles == sent


def test_mail_arrives_with_other_peoples_text_as_text(house, home, live):
    house.restart(targets={"<b>x<b>": {"high": 1}})
    with mail_server() as (address, mails):
        add_recipient(home, "growers", address)
        live({"<b>x<b>": 5})
    (mail,) = mails
    assert mail["Subject"] == "Needs a look: <b>x<b> is too high"
    assert "<b>x<b> rose to 5.00" in mail.get_body(["plain"]).get_content()
    html = mail.get_body(["html"])
    assert html is None or "<b>" not in html.get_content()


def test_agronomists_hear_of_an_urgent_case_and_growers_of_its_answer(house, home, hook, live):
    with Webhook() as agronomist:
        add_recipient(home, "agronomists", agronomist.address)
        upload = write_frame(
            house.store, house.now, "late_blight", outcome="review", kind="upload", plant="Row 3"
        )
        case = open_case(house.store, [upload], urgent=True)
        live({})
        live({})
        decide(house.store, case, house.now, "healthy", "Only sunburn.")
        live()
        assert hook.titles == []
        live({})
        live({})
    assert agronomist.titles == ["An urgent case needs an agronomist"]
    assert [each["message"].splitlines() for each in hook.messages] == [
        ["Ana looked at Row 3: Healthy.", "Only sunburn."]
    ]


def test_the_heartbeat_comes_every_five_minutes_and_only_while_checks_run(house, home, hook):
    set_heartbeat(home, hook.url)
    notifier = Notifier(house.store, home, lambda: house.now)
    for _minute in range(11):
        notifier.check(house.settings)
        notifier.send()
        house.wait(minutes=1)
    house.wait(hours=1)
    notifier.send()
    assert hook.beats == 3


def test_the_recorder_alone_sends_an_alert(rig, store, home, hook):
    rig.report(utc_now(), **DRY)
    update_settings(home, firebase={"url": rig.database.url})
    stop = threading.Event()
    recorder = threading.Thread(target=record_until, args=[stop, store, home])
    recorder.start()
    try:
        wait_until(lambda: hook.titles)
    finally:
        stop.set()
        recorder.join()
    assert hook.titles == [TOO_DRY]


def test_addresses_stay_in_a_file_that_only_its_owner_can_read(home, hook):
    with pytest.raises(LeafwatchError, match="not an address") as refusal:
        add_recipient(home, "growers", "nonsense-token")
    assert "nonsense-token" not in str(refusal.value)
    path = home / RECIPIENTS_FILE
    assert [file for file in home.rglob("*.*") if b"hook-token" in file.read_bytes()] == [path]
    if os.name == "posix":
        assert path.stat().st_mode & 0o777 == 0o600
        path.chmod(0o644)
        load_recipients(home)
        assert path.stat().st_mode & 0o777 == 0o600


def test_a_rig_first_checked_by_a_clock_years_ahead_is_not_an_archive(store, home, hook):
    house = Greenhouse(store)
    house.record([{}] * 10)
    check_alerts(store, house.settings, house.now + timedelta(days=3650))
    house.record([DRY] * 10)
    notifier = Notifier(store, home, lambda: house.now)
    notifier.check(house.settings)
    notifier.send()
    assert hook.titles == [TOO_DRY]


def test_a_snooze_made_by_a_clock_years_ahead_is_over(house, hook, live):
    live(DRY)
    snooze(house.store, house.status().alerts[0].id, house.now + timedelta(days=3650))
    live(DRY)
    assert hook.titles == [TOO_DRY] * 2
