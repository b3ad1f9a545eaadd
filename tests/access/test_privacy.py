"""What must not leave, and what must not be fetched."""

import base64
import io
import os
import re
from ipaddress import ip_address

import pytest
import segno
from PIL import ExifTags, Image

from dashboard.addresses import announce, network_addresses
from dashboard.case_file import case_file
from data_sources.simulation.leaves import draw_leaf
from greenhouse.config.settings import Settings
from greenhouse.photos.pictures import list_pictures
from greenhouse.photos.storing import load_photo
from greenhouse.review.separating import ask_second_opinion
from greenhouse.times import utc_now
from tests.support.corpus import jpeg
from tests.support.database import FakeDatabase
from tests.support.storage import BUCKET


def located(seed):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (52.0, 31.0, 12.0)
    return jpeg(draw_leaf(seed, 10).photo, exif=exif, xmp=b"<exif:GPSLatitude>52,31</exif:GPSLatitude>")


def says_where(content):
    return bool(Image.open(io.BytesIO(content)).getexif()) or b"GPS" in content


def test_no_way_in_or_out_keeps_a_photos_position(rig, leafwatch, store, tmp_path):
    assert says_where(located(1))
    rig.fill(utc_now(), [located(1)])
    leafwatch("connect", rig.database.url, "--bucket", BUCKET)
    leafwatch("sync")
    for seed, command in ((2, ["import"]), (3, ["diagnose", "--save"])):
        (photo := tmp_path / f"2026-06-0{seed}_10-00.jpg").write_bytes(located(seed))
        leafwatch(*command, photo)
    pictures = list_pictures(store)
    photos = [load_photo(store, digest) for p in pictures for digest in (p.photo, p.labelled_photo) if digest]
    assert len(photos) == 4

    for picture in pictures:
        case = ask_second_opinion(store, picture.id)
        photos += map(
            base64.b64decode, re.findall(r'jpeg;base64,([^"]+)', case_file(store, case, Settings()))
        )
        leafwatch("review", "decide", case, "early_blight")
    leafwatch("export", "decided", tmp_path / "out")
    photos += [path.read_bytes() for path in (tmp_path / "out").rglob("*.jpg")]
    assert len(photos) >= 10
    assert not any(map(says_where, photos))


def test_no_address_in_a_database_is_fetched(rig, leafwatch, store):
    with FakeDatabase() as bystander:
        address = bystander.url.partition("?")[0] + "/photo.jpg"
        now = utc_now()
        rig.report(now, photo_url=address)
        rig.photograph(now, label=address)
        for path in ("labeled_photos", "brown_spots_percentage", "snapshots"):
            links = {"filename": address, "labeled_photo_url": address, "url": address}
            rig.database.push(path, {"timestamp": now.isoformat(), "brown_percentage": 1, **links}, now)
        leafwatch("connect", rig.database.url, "--bucket", BUCKET)
        leafwatch("sync")
        assert list_pictures(store, "frame")
        assert rig.database.requests
        assert bystander.requests == []


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_the_store_with_its_password_hashes_is_its_owners_alone(home, store, member):
    member("Ana", "admin")
    assert {path.stat().st_mode & 0o077 for path in home.glob("leafwatch.db*")} == {0}


def test_starting_on_the_network_prints_its_address_as_a_qr_code(capsys):
    announce("127.0.0.1", 8501, "http")
    assert "phone" not in capsys.readouterr().err
    announce("192.0.2.7", 8501, "http")
    segno.make_qr("http://192.0.2.7:8501").terminal(code := io.StringIO(), border=2, compact=True)
    assert capsys.readouterr().err.endswith(f"open http://192.0.2.7:8501\n{code.getvalue()}")
    assert not any(ip_address(address).is_loopback for address in network_addresses())
