import re

from greenhouse.judging.uploads import save_upload
from greenhouse.photos.heads import policy_for
from greenhouse.photos.pictures import get_picture
from inference import diagnose, shipped_head
from tests.dashboard.reading import words


def to_a_person(app):
    return int(re.search(r"(\d+)% of photos go to a person", words(app))[1])


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def test_asking_for_more_accuracy_sends_more_photos_to_a_person(show):
    app = show("model")
    before = to_a_person(app)
    next(slider for slider in app.slider if "must be right" in slider.label).set_value(99).run()
    assert to_a_person(app) > before


def test_saving_re_routes_stored_photos_and_the_default_brings_them_back(show, store, corpus):
    healthy = next(p for p in corpus.paths(label="healthy") if diagnose(p).outcome == "confident")
    picture = save_upload(store, healthy, "leaf.jpg", "tomato")
    app = show("model")
    next(slider for slider in app.slider if "healthy" in slider.label).set_value(100).run()
    press(app, "Save")
    assert policy_for(store, "tomato").healthy_threshold == 1
    assert get_picture(store, picture.id).diagnosis.outcome == "review"
    press(app, "Use the default")
    assert policy_for(store, "tomato") == shipped_head("tomato").policy
    assert get_picture(store, picture.id).diagnosis.outcome == "confident"


def test_a_photo_is_put_to_each_classifier(show, corpus):
    app = show("model", crop="Mango")
    assert "non-commercial" in words(app)
    photo = corpus.paths(crop="mango", label="die_back")[0]
    app.file_uploader[0].upload("leaf.webp", photo.read_bytes(), "image/webp").run()
    answers = app.table[-1].value["Answer"].tolist()
    assert len(answers) == 6
    assert answers.count("Dieback") >= 5


def test_learning_with_no_decisions_says_what_to_do(show):
    app = show("model")
    press(app, "Learn from the decisions")
    assert "decide more under Review" in words(app)
