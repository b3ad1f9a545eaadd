import json

import pytest
import sqlalchemy as sa
from PIL import ExifTags, Image

from data_sources.photo_times import written_time
from data_sources.tables.cell_times import read_time
from greenhouse.config.settings import Settings
from greenhouse.photos.pictures import list_pictures
from greenhouse.readings.cameras import list_cameras
from greenhouse.store.schema import photos
from tests.support.corpus import jpeg


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("photo_2026-06-13_14-30.jpg", "2026-06-13 14:30"),
        ("IMG_20260613_143059123.jpg", "2026-06-13 14:30:59"),
        ("20260613143059-01.jpg", "2026-06-13 14:30:59"),
        ("WhatsApp Image 2026-06-13 at 2.30.59 PM (2).jpeg", "2026-06-13 14:30:59"),
        ("IMG-20260613-WA0007.jpg", "2026-06-13 12:00"),
        ("row 3 13.06.2026 14h30.png", "13.06.2026 14:30"),
        ("cam_1781330400.jpg", "1781330400"),
        ("IMG_2026.jpg", ""),
    ],
)
def test_a_name_dates_a_photo(name, time):
    assert read_time(written_time(name, b"")) == read_time(time)


@pytest.fixture
def folder(corpus, tmp_path):
    first, second = (Image.open(path) for path in corpus.paths(setting="lab")[:2])
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2026:06:12 09:15:00"
    files = {
        "copy 2026-07-01.JPG": jpeg(first, exif=exif),
        "photo_2026-06-13_14-30.jpg": jpeg(second),
        "photo_2026-06-13_14-30_brown_labeled.jpg": jpeg(second),
        "undated.jpg": jpeg(second),
        "2026-06-14 broken.jpg": jpeg(second)[:900],
        "._leaf.jpg": b"",
        "Thumbs.db": b"",
    }
    (folder := tmp_path / "photos").mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def frames(leafwatch):
    return leafwatch("export", "frames", "--format", "json").records()


def test_a_folder_becomes_frames_once_and_follows_a_corrected_zone(leafwatch, folder):
    said = leafwatch("import", folder).stdout
    for words in ("Added 2 frames", "undated.jpg", "broken.jpg", "brown_labeled.jpg"):
        assert words in said
    assert "Nothing new" in leafwatch("import", folder).stdout
    assert "Moved 2 stored frames" in leafwatch("import", folder, "--timezone", "Europe/Berlin").stdout
    assert [(frame["time"], frame["measurable"]) for frame in frames(leafwatch)] == [
        ("2026-06-12T09:15:00+02:00", True),
        ("2026-06-13T14:30:00+02:00", True),
    ]
    assert "needs a date" in leafwatch("import", folder / "undated.jpg", status=1).stderr


def test_the_rigs_own_photo_completes_its_frame(leafwatch, bring, folder):
    record = {"timestamp": "2026-06-13_14-30", "brown_percentage": 4}
    bring(json.dumps({"brown_spots_percentage": {"a": record}}), name="rig.json")
    leafwatch("import", folder / "photo_2026-06-13_14-30.jpg", "--timezone", "Europe/London")
    (frame,) = frames(leafwatch)
    assert (frame["time"], frame["rig_brown_percent"], frame["measurable"]) == (
        "2026-06-13T13:30:00+01:00",
        4,
        True,
    )


def test_an_undo_removes_frames_and_photos_but_not_a_decision(leafwatch, folder, store):
    leafwatch("import", folder / "copy 2026-07-01.JPG", "--device", "Phone")
    leafwatch("import", folder)
    assert [camera.name for camera in list_cameras(store, Settings())] == ["Camera 2", "Phone"]
    decided = next(frame for frame in list_pictures(store) if frame.file.startswith("photo_"))
    leafwatch("review", "decide", decided.case_id, "late_blight")
    assert leafwatch("imports", "undo", 1).stdout == "Removed 1 frame.\n"
    assert all(frame.photo for frame in list_pictures(store))
    assert "Removed 1 frame. Kept 1 frame" in leafwatch("imports", "undo", 2).stdout
    assert [frame["decision"] for frame in frames(leafwatch)] == ["late_blight"]
    with store.read() as connection:
        assert connection.scalars(sa.select(photos.c.hash)).all() == [decided.photo]
