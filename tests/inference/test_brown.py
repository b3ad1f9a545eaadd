import pytest
from PIL import Image

from inference.brown import brown_percent

GREEN, BROWN, YELLOW = (40, 160, 40), (139, 69, 19), (220, 220, 30)


def frame(*patches, size=(640, 480)):
    picture = Image.new("RGB", size, GREEN)
    for colour, box in patches:
        picture.paste(colour, box)
    return picture


def test_it_is_brown_per_hundred_green_and_can_pass_100():
    assert brown_percent(frame((BROWN, (0, 0, 128, 480)))) == pytest.approx(25)
    assert brown_percent(frame((BROWN, (0, 0, 480, 480)))) == pytest.approx(300)


def test_yellow_is_in_neither_mask():
    assert brown_percent(frame((BROWN, (0, 0, 128, 480)), (YELLOW, (384, 0, 640, 480)))) == pytest.approx(50)


def test_no_green_gives_no_value():
    assert brown_percent(Image.new("RGB", (64, 64), BROWN)) is None


def test_specks_vanish_at_the_size_of_a_webcam_frame():
    speck = (BROWN, (100, 100, 110, 110))
    assert brown_percent(frame(speck)) > 0
    assert brown_percent(frame(speck, size=(1280, 960))) == 0
