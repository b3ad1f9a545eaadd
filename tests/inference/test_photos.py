import io

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps

from inference import UnreadablePhotoError, diagnose, find_photos, observe, open_photo
from inference.pixels import squash


def saved(picture, form, **options):
    buffer = io.BytesIO()
    picture.save(buffer, form, **options)
    return buffer.getvalue()


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "HEIF", "TIFF"])
@pytest.mark.parametrize("size", [(300, 400), (1000, 1400)])
def test_a_turned_phone_photo_is_the_upright_one(sick_leaf, form, size):
    upright = sick_leaf.resize(size)
    exif = Image.Exif()
    exif[0x0112] = 6
    turned = saved(upright.rotate(90, expand=True), form, exif=exif.tobytes(), quality=95)
    opened = open_photo(turned)
    assert opened.size == open_photo(opened).size == {300: (300, 400), 1000: (500, 700)}[size[0]]
    assert np.abs(np.asarray(opened, dtype=int) - np.asarray(open_photo(upright))).mean() < 5
    assert observe(turned).mask.shape == {300: (400, 300), 1000: (640, 457)}[size[0]]
    assert diagnose(turned).label == diagnose(upright).label == "early_blight"


@pytest.mark.parametrize(("mode", "form"), [("P", "PNG"), ("CMYK", "JPEG"), ("RGBA", "PNG"), ("RGB", "BMP")])
def test_other_colour_modes_get_the_same_label(sick_leaf, mode, form):
    copy = sick_leaf.quantize() if mode == "P" else sick_leaf.convert(mode)
    assert diagnose(saved(copy, form)).label == "early_blight"


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
def test_sixteen_bits_are_scaled_and_not_clipped(sick_leaf, suffix):
    colour = np.asarray(sick_leaf).astype(np.uint16) * 257
    assert np.array_equal(open_photo(cv2.imencode(suffix, colour[:, :, ::-1])[1].tobytes()), sick_leaf)
    grey = open_photo(cv2.imencode(suffix, colour[:, :, 1])[1].tobytes())
    assert np.array_equal(grey.getchannel("G"), sick_leaf.getchannel("G"))


def test_a_grey_photo_gets_no_colour_measure_and_no_verdict(sick_leaf):
    grey = saved(ImageOps.grayscale(sick_leaf), "JPEG")
    result = diagnose(grey)
    assert result.outcome != "confident"
    assert (result.brown_percent, result.lesion_percent) == (None, None)
    assert not observe(grey).true_colours


def test_pixels_hidden_by_transparency_add_nothing(sick_leaf):
    def cut_out(hidden):
        pixels = np.asarray(sick_leaf.convert("RGBA")).copy()
        pixels[observe(sick_leaf).mask == 0] = (*hidden, 0)
        return saved(Image.fromarray(pixels), "PNG")

    assert diagnose(cut_out((139, 69, 19))) == diagnose(cut_out((0, 255, 0)))


def test_a_large_photo_gets_one_answer_however_it_arrives(sick_leaf, tmp_path):
    speckle = np.random.default_rng(0).integers(-25, 25, (2000, 3000, 1))
    large = Image.fromarray((np.asarray(sick_leaf.resize((3000, 2000))) + speckle).clip(0, 255).astype("u1"))
    large.save(tmp_path / "large.jpg", quality=90)
    by_path = diagnose(tmp_path / "large.jpg")
    with Image.open(tmp_path / "large.jpg") as lazy:
        ways = [diagnose((tmp_path / "large.jpg").read_bytes()), diagnose(lazy)]
        assert lazy.size == (3000, 2000)
    ways.append(diagnose(open_photo(tmp_path / "large.jpg")))
    assert [vars(each) | {"file": by_path.file} for each in ways] == [vars(by_path)] * 3


def test_red_reaches_the_first_channel():
    assert squash(open_photo(saved(Image.new("RGB", (50, 30), "red"), "PNG")))[9, 9].tolist() == [255, 0, 0]


def test_metadata_is_dropped():
    exif = Image.Exif()
    exif[0x010F] = "Maker"
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    opened = open_photo(saved(Image.new("RGB", (40, 40)), "JPEG", exif=exif, icc_profile=profile))
    assert b"Maker" not in saved(opened, "JPEG")


def test_a_50_megapixel_photo_is_accepted_and_a_larger_one_refused():
    assert max(open_photo(saved(Image.new("L", (8160, 6120)), "JPEG")).size) == 1020
    with pytest.raises(UnreadablePhotoError, match="over 80 megapixels"):
        open_photo(saved(Image.new("1", (10_000, 9_000)), "PNG"))


def test_a_folder_gives_only_its_photos(tmp_path):
    for name in ["LEAF.JPG", "Thumbs.db", ".DS_Store", "._leaf.jpg", "row/b.heic", ".hidden/c.png"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert list(find_photos(tmp_path)) == [tmp_path / "LEAF.JPG", tmp_path / "row/b.heic"]


SMALL = Image.radial_gradient("L").resize((24, 16)).convert("RGB")
FILES = [saved(SMALL, form) for form in ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "HEIF")]


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(FILES), st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), max_size=6))
def test_a_damaged_file_opens_or_is_refused_plainly(file, damage):
    damaged = bytearray(file)
    for place, value in damage:
        damaged[int(place * len(damaged))] = value
    try:
        assert open_photo(bytes(damaged)).mode == "RGB"
    except UnreadablePhotoError:
        assert bytes(damaged) != file
