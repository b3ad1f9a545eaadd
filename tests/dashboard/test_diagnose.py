import pytest
from PIL import Image

from data_sources.simulation.leaves import draw_leaf
from greenhouse.photos.pictures import list_pictures
from inference import TREATMENT_CAUTION, card_for, diagnose, label_name, shipped_head
from tests.dashboard.reading import unescaped, words
from tests.support.corpus import jpeg


@pytest.fixture
def page(greenhouse, show):
    greenhouse.record([{}])
    return show("diagnose")


def upload(page, **files):
    for name, content in files.items():
        page.file_uploader[0].upload(f"{name}.jpg", content, "image/jpeg")
    assert not page.run().exception
    return page


def press(page, label):
    assert not next(button for button in page.button if button.label == label).click().run().exception


def test_a_confident_answer_has_the_top_three_and_the_diseases_card(page, corpus):
    photos = corpus.jpegs(10, label="late_blight", setting="lab")
    photo, expected = next((p, d) for p in photos if (d := diagnose(p)).outcome == "confident")
    upload(page, leaf=photo)
    card = card_for("tomato", expected.label)
    for fact in (f"### {card.name}", card.cause, card.signs, card.first_steps[0], TREATMENT_CAUTION):
        assert fact in words(page)
    bars = [unescaped(bar.proto.text).partition(" · ")[0] for bar in page.get("progress")]
    assert bars == [label_name(guess.label) for guess in expected.top]
    assert "needs an agronomist" not in words(page)


def test_a_poor_photo_gets_the_warning_in_place_of_a_verdict(page, store, corpus):
    grey = jpeg(Image.open(corpus.paths(label="late_blight", setting="lab")[0]).convert("L"))
    warning = unescaped(upload(page, grey=grey).warning[0].value)
    for phrase in ("needs an agronomist", "waiting under Review", "has no colour", "For a better photo"):
        assert phrase in warning
    assert "###" not in words(page)
    assert TREATMENT_CAUTION not in words(page)
    assert [picture.file for picture in list_pictures(store, "upload", outcome="review")] == ["grey.jpg"]


def test_a_broken_file_is_named_and_the_good_one_is_stored_once_with_its_note(page, store):
    leaf = jpeg(draw_leaf(1, 10).photo)
    upload(page, empty=b"", half=leaf[: len(leaf) // 2], good=leaf, copy=leaf)
    refused = [unescaped(error.value) for error in page.error]
    assert [message.partition(":")[0] for message in refused[:2]] == ["**empty.jpg**", "**half.jpg**"]
    page.text_input[0].set_value("Row 3")
    page.text_input[1].set_value("Lower leaves")
    press(page, "Save")
    assert [(p.file, p.plant, p.note) for p in list_pictures(store)] == [
        ("good.jpg", "Row 3", "Lower leaves")
    ]


def test_photos_of_one_plant_give_one_answer(page):
    upload(page, first=jpeg(draw_leaf(1, 10).photo), second=jpeg(draw_leaf(2, 12).photo))
    assert len(page.get("progress")) == 6
    next(toggle for toggle in page.toggle if "one plant" in toggle.label).set_value(True).run()
    assert not page.exception
    assert len(page.get("progress")) == 3


def test_the_sample_leaf_is_marked_as_drawn(page, store):
    press(page, "Try a sample leaf")
    assert "Drawn by Leafwatch" in words(page)
    assert [picture.drawn for picture in list_pictures(store)] == [True]


def test_the_chosen_crop_names_its_classes_and_judges_the_upload(page, store):
    page.selectbox(key="crop").select("rice").run()
    rice = shipped_head("rice")
    assert rice.notice in words(page)
    assert all(label_name(label) in words(page) for label in rice.labels)
    upload(page, leaf=jpeg(draw_leaf(1, 10).photo))
    assert list_pictures(store)[0].diagnosis.crop == "rice"


def test_an_upload_made_in_the_demo_is_still_there_when_a_rig_arrives(greenhouse, show):
    page = upload(show("diagnose"), mine=jpeg(draw_leaf(1, 10).photo))
    assert "Demo greenhouse" in words(page)
    greenhouse.record([{}])
    page = show("diagnose")
    assert "Demo greenhouse" not in words(page)
    assert "mine.jpg" in words(page)
    press(page, "Open")
    assert len(page.get("progress")) == 3
