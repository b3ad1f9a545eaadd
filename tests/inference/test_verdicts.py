from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter

from inference import (
    Head,
    Observation,
    Policy,
    UnknownCropError,
    card_for,
    combine,
    diagnose,
    judge,
    measurable,
    observe,
    shipped_crops,
    shipped_head,
)
from inference.heads import DECLINED

CLASSES = ("early_blight", "healthy", "late_blight", "other_plant", "spider_mites", "unlisted")
# Its embedding is the logits themselves, and its confidence the plain softmax.
PLAIN = replace(
    shipped_head("tomato"),
    model="plain",
    classes=CLASSES,
    weights=np.eye(6, dtype="f4"),
    bias=np.zeros(6, "f4"),
    samples=np.eye(6, dtype="i1"),
    sample_classes=np.arange(6, dtype="i2"),
    centre=np.zeros(6, "f4"),
    calibration=(1, 0, 0),
    least_nearness=-1,
    lab_only=("spider_mites",),
    lab_nearness=1,
    policy=Policy(0.8, 0.9),
)


def seen(lesion=0.0, flaws=(), **chances):
    return Observation(
        model="plain",
        embedding=np.log([chances.get(name, 1e-6) for name in CLASSES]).astype("f4"),
        mask=np.ones((2, 2), "u1"),
        attention=np.ones((2, 2), "f2"),
        has_leaf=True,
        flaws=flaws,
        lesion_percent=lesion,
        brown_percent=None,
    )


def test_probabilities_pass_through_softmax_once():
    result = judge(seen(early_blight=0.85, late_blight=0.1, healthy=0.05), PLAIN)
    assert [(guess.label, guess.probability) for guess in result.top] == [
        ("early_blight", 0.85),
        ("late_blight", 0.1),
        ("healthy", 0.05),
    ]
    assert (result.outcome, result.confidence, result.reasons) == ("confident", 0.85, ())
    with pytest.raises(FrozenInstanceError):
        result.label = "healthy"


@pytest.mark.parametrize(
    ("observation", "words"),
    [
        (seen(early_blight=0.6, late_blight=0.4), "torn between early blight and late blight"),
        (seen(early_blight=0.3, other_plant=0.7), "another crop"),
        (seen(early_blight=0.3, unlisted=0.7), "unlike anything"),
        (seen(spider_mites=1), "only from lab photos"),
        (seen(healthy=1, lesion=12), "marks that could be lesions"),
        (seen(healthy=0.85, early_blight=0.08, late_blight=0.07), "not clear enough"),
    ],
)
def test_a_review_says_why(observation, words):
    result = judge(observation, PLAIN)
    assert result.outcome == "review"
    assert words in result.reasons[0]


@given(st.lists(st.floats(1e-6, 1), min_size=6, max_size=6), st.floats(0.1, 3), st.floats(-3, 3))
def test_the_top_three_are_ordered_chances_of_real_classes(chances, slope, constant):
    head = replace(PLAIN, calibration=(slope, 0, constant))
    result = judge(seen(**dict(zip(CLASSES, chances, strict=True))), head)
    shares = [guess.probability for guess in result.top]
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) <= 1.0002
    assert (result.label, result.confidence) == (result.top[0].label, shares[0])
    assert not {guess.label for guess in result.top} & set(DECLINED)
    assert bool(result.reasons) == (result.outcome == "review")


def test_repeating_a_photo_adds_no_confidence():
    photo = seen(early_blight=0.7, late_blight=0.3)
    assert combine([photo] * 5, PLAIN) == judge(photo, PLAIN)


def test_clear_photos_settle_a_doubtful_one_and_a_dark_one_is_ignored():
    photos = [seen(early_blight=0.99, late_blight=0.01), seen(early_blight=0.5, late_blight=0.5)]
    result = combine([*photos, seen(late_blight=1, flaws=("dark",))], PLAIN)
    assert (result.outcome, result.label) == ("confident", "early_blight")


def test_a_leaf_that_only_the_head_knows_counts_like_any_other():
    dry = replace(seen(late_blight=1), has_leaf=False)
    assert measurable(dry, judge(dry, PLAIN))
    assert not measurable(dry, judge(dry, replace(PLAIN, least_nearness=2)))
    assert combine([seen(healthy=1), seen(healthy=1), dry], PLAIN).outcome == "review"


def test_healthy_leaves_do_not_outvote_a_sick_one():
    result = combine([*[seen(healthy=1)] * 4, seen(late_blight=0.6, healthy=0.4)], PLAIN)
    assert result.outcome == "review"


def magenta(photo):
    return photo.convert("RGB", (1.1, 0, 0, 0, 0, 0.45, 0, 0, 0, 0, 1.1, 0))


def far_away(photo):
    scene = Image.new("RGB", (640, 480), photo.getpixel((3, 3)))
    scene.paste(photo.resize((125, 125)), (270, 190))
    return scene


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda photo: ImageEnhance.Brightness(photo).enhance(0.2), "too dark"),
        (lambda photo: photo.filter(ImageFilter.GaussianBlur(3)), "blurred"),
        (magenta, "coloured lamp"),
        (far_away, "too far"),
    ],
)
def test_a_poor_photo_is_passed_on_with_its_cause(sick_leaf, spoil, words):
    result = diagnose(spoil(sick_leaf))
    assert result.outcome == "review"
    assert words in " ".join(result.reasons)


def screenshot():
    page = Image.new("RGB", (600, 400), "white")
    for line in range(18):
        ImageDraw.Draw(page).text(
            (12, 20 * line), f"Row {line}: water at six, and vent by nine.", "black", font_size=18
        )
    return page


@pytest.mark.parametrize(
    "picture", [screenshot(), Image.new("RGB", (640, 480)), Image.new("RGB", (300, 300), (50, 150, 50))]
)
def test_what_is_not_a_leaf_gets_no_verdict_and_enters_no_trend(picture):
    assert diagnose(picture).outcome == "no_leaf"
    assert not measurable(observe(picture), diagnose(picture))


def test_a_stored_observation_and_head_judge_alike(sick_leaf):
    head = Head.from_bytes(shipped_head("tomato").to_bytes())
    assert judge(Observation.from_bytes(observe(sick_leaf).to_bytes()), head) == diagnose(sick_leaf)


def test_lesions_are_measured_whatever_the_crop(sick_leaf):
    as_rice = diagnose(sick_leaf, "Rice")
    assert as_rice.outcome == "review"
    assert as_rice.lesion_percent == diagnose(sick_leaf).lesion_percent > 0


def test_an_unknown_crop_is_named():
    with pytest.raises(UnknownCropError, match="choose mango, rice, tomato"):
        diagnose(b"", "pepper")


def test_every_shipped_class_has_a_card():
    labels = {crop: shipped_head(crop).labels for crop in shipped_crops()}
    assert {crop: len(names) for crop, names in labels.items()} == {"tomato": 11, "mango": 8, "rice": 7}
    assert all(card_for(crop, label).first_steps for crop, names in labels.items() for label in names)
