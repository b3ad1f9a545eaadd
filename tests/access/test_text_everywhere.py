"""No page hands people's text to Markdown or Plotly unescaped."""

from dataclasses import replace
from datetime import timedelta

from dashboard.shell import PAGES
from data_sources.simulation.leaves import draw_leaf
from greenhouse.config.settings import update_settings
from greenhouse.judging.uploads import save_upload
from greenhouse.photos.decisions import Finding
from greenhouse.photos.heads import adopt_head
from greenhouse.readings.diary import add_entry
from greenhouse.review.deciding import Reviewer
from greenhouse.review.queue import get_case
from greenhouse.review.separating import ask_second_opinion
from greenhouse.times import utc_now
from inference import shipped_head
from tests.dashboard.reading import unescaped
from tests.support.cases import add_frame
from tests.support.rig import UID
from training.evaluation.report import shipped_report

KINDS = ("rig", "logger", "camera", "sensor", "person", "file", "log", "plant", "note", "diary", "advice")
TABS = {"climate": ("Compare", "Diary"), "settings": ("Devices", "Targets", "People", "Account")}
# Fields of Streamlit's elements that it reads as Markdown, or hands to Plotly.
LIVE_FIELDS = {"body", "label", "help", "title", "caption", "delta", "delta_description", "content", "spec"}


def typed(kind):
    return f"<b>*{kind}*"


def live_text(message):
    for field, value in message.ListFields():
        if field.message_type:
            for inner in value if field.is_repeated else [value]:
                yield from live_text(inner) if hasattr(inner, "ListFields") else ()
        elif field.name in LIVE_FIELDS and isinstance(value, str):
            yield value.replace("\\u003c", "<").replace("\\u003e", ">")


def texts_of(page):
    assert not page.exception
    elements = (each for each in page.main if each.type not in ("text", "code") and each.proto is not None)
    return [text for each in elements for text in live_text(each.proto)]


def assert_escaped(texts, kinds):
    assert [text for text in texts if "<b>*" in text] == []
    shown = unescaped(" ".join(texts)).replace("&lt;", "<").replace("&gt;", ">").lower()
    assert [kind for kind in kinds if typed(kind) not in shown] == []


def test_every_page_escapes_every_kind_of_text(greenhouse, store, home, show, member, leafwatch, tmp_path):
    greenhouse.wait(hours=-1)
    greenhouse.record([{"temperature": 45, typed("sensor"): 7}] * 20)
    table = tmp_path / "log.csv"
    times = (utc_now() - timedelta(minutes=minutes) for minutes in (60, 50))
    table.write_text("time,temperature\n" + "".join(f"{time:%FT%TZ},21\n" for time in times))
    leafwatch("import", table, "--device", typed("logger"))
    update_settings(home, devices={UID: {"name": typed("rig")}, "camera": {"name": typed("camera")}})
    add_entry(store, "fed", utc_now() - timedelta(minutes=5), note=typed("diary"))
    frame = add_frame(store, draw_leaf(1, 10).photo, start=utc_now())
    finding = Finding(label="early_blight", advice=typed("advice"))
    Reviewer(store, typed("person")).decide([get_case(store, ask_second_opinion(store, frame.id))], finding)
    notes = {"plant": typed("plant"), "note": typed("note")}
    ask_second_opinion(store, save_upload(store, draw_leaf(2, 10).photo, "a.jpg", "tomato", **notes).id)
    save_upload(store, draw_leaf(3, 10).photo, typed("file"), "tomato")

    admin = member(typed("person"), "admin")
    page = show("files", admin)
    page.file_uploader[0].upload(f"{typed('log')}.csv", b"no table", "text/csv").run()
    next(button for button in page.button if button.label == "Import").click().run()
    texts = texts_of(page)
    for entry in PAGES:
        if entry.name != "files":
            texts += texts_of(page.switch_page(str(entry.file)).run())
        for tab in TABS.get(entry.name, ()):
            page = show(entry.name, admin, section=tab)
            texts += texts_of(page)
    assert_escaped(texts, KINDS)


def test_the_model_page_escapes_a_crop_of_ones_own(greenhouse, store, show):
    greenhouse.record([{}])
    head, report = shipped_head("tomato"), shipped_report("tomato")
    head = replace(head, crop=typed("crop"), notice=typed("notice"))
    renamed = report.model_dump_json().replace("leaf_mold", typed("class"))
    renamed = renamed.replace(report.sections[0].name, typed("photos"))
    with store.write() as connection:
        adopt_head(connection, head, "trained", renamed)
    page = show("model").selectbox(key="crop").select(head.crop).run()
    texts = texts_of(page)
    texts += texts_of(next(each for each in page.button if each.label.startswith("Learn")).click().run())
    assert_escaped(texts, ("notice", "class", "photos"))


def test_the_connect_page_escapes_what_it_finds_in_a_database(greenhouse, database, show):
    greenhouse.record([{}])
    for path in ("one", "two"):
        database.push(f"rigs/{typed(path)}/log", {"temperature": 24.1, typed("sensor"): 7})
    page = show("connect")
    page.text_input[0].set_value(database.url)
    assert_escaped(texts_of(page.button[0].click().run()), ("one", "sensor"))
