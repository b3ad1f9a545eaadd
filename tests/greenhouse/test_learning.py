import shutil

import pytest

from greenhouse.judging.learning import go_back, learn
from greenhouse.judging.own_crops import add_crop
from greenhouse.judging.renewing import renew_heads
from greenhouse.photos.heads import head_for, intact_head, known_crops, stored_heads
from greenhouse.polling.self_check import own_troubles
from greenhouse.review.agreement import agreement
from greenhouse.store.schema import heads
from greenhouse.times import utc_now
from inference import diagnose, shipped_head
from tests.support import lessons
from tests.support.lessons import decide


@pytest.fixture
def stripes(corpus):
    return lessons.stripes(corpus)


def test_a_new_class_is_learned_survives_an_upgrade_and_can_be_taken_back(store, corpus, stripes, leafwatch):
    decide(store, stripes[:12], "Yellow stripe")
    decide(store, corpus.paths(label="late_blight", setting="field")[:2], "Scorch")
    said = leafwatch("learn").stdout
    assert "It can now name yellow stripe." in said
    assert "Scorch has 2 of the 5 cases" in said

    labels = [
        record["label"] for record in leafwatch("diagnose", *stripes[12:], "--format", "json").records()
    ]
    assert labels.count("yellow_stripe") >= 0.7 * len(labels)
    assert "yellow_stripe" not in [diagnose(path).label for path in stripes[12:15]]
    learned = head_for(store, "tomato")
    lab = corpus.paths(setting="lab")[::30]
    assert sum(diagnose(path, head=learned).label == path.parent.name for path in lab) >= 0.88 * len(lab)

    with store.write() as connection:
        connection.execute(heads.update().values(model="an earlier backbone"))
    renew_heads(store)
    assert "yellow_stripe" in head_for(store, "tomato").labels

    go_back(store, "tomato", None)
    assert head_for(store, "tomato") is shipped_head("tomato")
    go_back(store, "tomato", stored_heads(store, "tomato")[0].id)
    assert "yellow_stripe" in head_for(store, "tomato").labels


def test_decisions_that_teach_nothing_leave_the_model_alone(store, corpus):
    photos = corpus.paths(setting="lab", label="healthy", split="train")
    decide(store, photos[:4], "healthy")
    assert "needs 10 decided tomato cases, and there are 4" in learn(store, "tomato").sentences[0]
    decide(store, photos[4:12], "healthy")
    assert "no better" in learn(store, "tomato").sentences[0]
    assert head_for(store, "tomato") is shipped_head("tomato")
    assert sum(int(cases) for _, agreed, cases in agreement(store, "tomato").rows if "100.0%" in agreed) == 12


def test_decisions_that_call_a_disease_healthy_are_refused(store, corpus):
    decide(store, corpus.paths(setting="field", label="powdery_mildew")[:25], "healthy")
    assert not learn(store, "tomato").adopted


@pytest.mark.parametrize(
    "fault", [{"model": "an earlier backbone"}, {"data": b"PK"}], ids=["upgrade", "damage"]
)
def test_an_own_crop_is_fitted_again_without_its_folder(store, corpus, tmp_path, fault):
    for label in ("corn", "squash"):
        (tmp_path / "photos" / label).mkdir(parents=True)
        for path in corpus.paths(crop="other", label=label, split="train")[:10]:
            shutil.copy(path, tmp_path / "photos" / label)
    add_crop(store, tmp_path / "photos", "weeds")
    shutil.rmtree(tmp_path / "photos")
    with store.write() as connection:
        connection.execute(heads.update().values(fault))
    intact_head.cache_clear()
    renew_heads(store)
    assert not own_troubles(store, utc_now())
    assert "weeds" in known_crops(store)
    assert (
        diagnose(corpus.paths(crop="other", label="corn")[0], head=head_for(store, "weeds")).label == "corn"
    )
