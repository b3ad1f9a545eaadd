import io

import pytest
from PIL import ExifTags, Image

from greenhouse.judging.uploads import annotate, save_upload
from greenhouse.photos.pictures import get_picture, list_pictures
from greenhouse.photos.storing import load_photo
from inference import UnreadablePhotoError
from tests.support.corpus import jpeg


def test_a_stored_photo_is_upright_bounded_and_says_nothing_of_where_it_was_taken(store):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (52.0, 31.0, 12.0)
    photo = jpeg(Image.new("RGB", (4000, 3000), "green"), exif=exif, comment="Home farm")
    content = load_photo(store, save_upload(store, photo, "leaf.jpg", "tomato").photo)
    stored = Image.open(io.BytesIO(content))
    assert stored.width < stored.height <= 1280
    assert not stored.getexif()
    assert b"Home farm" not in content


def test_the_same_photo_again_is_the_same_upload_and_keeps_its_note(store):
    photo = Image.new("RGB", (300, 300), "green")
    first = save_upload(store, photo, "a.jpg", "tomato", plant="Row 3", note="Since Monday")
    assert save_upload(store, photo, "a.jpg", "tomato") == first
    annotate(store, first.id, note="")
    (stored,) = list_pictures(store, "upload")
    assert (stored.plant, stored.note) == ("Row 3", None)


def test_a_night_frame_is_marked_to_stay_out_of_trends(store):
    picture = get_picture(store, save_upload(store, Image.new("RGB", (640, 480)), "night.jpg", "tomato").id)
    assert (picture.too_dark, picture.measurable) == (True, False)
    assert list_pictures(store, outcome="confident") == []


def test_an_unreadable_photo_stores_nothing(store):
    with pytest.raises(UnreadablePhotoError):
        save_upload(store, b"not a photo", "leaf.jpg", "tomato")
    assert list_pictures(store) == []
