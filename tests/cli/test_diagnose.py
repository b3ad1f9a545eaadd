import csv
import io
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from inference import diagnose


@pytest.fixture
def leaf(corpus, tmp_path):
    (tmp_path / "photos").mkdir()
    path = tmp_path / "photos" / "leaf.jpg"
    Image.open(corpus.paths(setting="lab", label="late_blight")[0]).resize((300, 400)).save(path, quality=95)
    return path


def test_a_broken_file_is_named_and_stops_nothing(leafwatch, leaf):
    folder = leaf.parent
    Image.open(leaf).save(folder / "a.heic")
    (folder / "b.jpg").write_bytes((folder / "a.heic").read_bytes())
    (folder / "empty.jpg").touch()
    (folder / "half.jpg").write_bytes(leaf.read_bytes()[:9000])
    result = leafwatch("diagnose", folder, folder / "gone.png", "--format", "json", status=1)
    answered = [record["outcome"] != "unreadable" for record in result.records()]
    assert answered == [True, True, False, False, True, False]
    assert all(name in result.stderr for name in ("empty.jpg", "half.jpg", "gone.png"))
    assert result.records()[2]["top"] is None


def test_a_photo_gets_one_answer_alone_in_a_batch_and_saved(leafwatch, leaf, corpus):
    expected = diagnose(leaf)
    for arguments in ([], [*corpus.paths(setting="field")[:3]], ["--save"]):
        record = leafwatch("diagnose", leaf, *arguments, "--format", "json").records()[0]
        assert record["file"] == str(leaf)
        assert (record["confidence"], record["lesion_percent"]) == (
            expected.confidence,
            expected.lesion_percent,
        )
    assert [row["file"] for row in leafwatch("export", "uploads", "--format", "json").records()] == [
        "leaf.jpg"
    ]


def test_masks_agree_with_the_share_and_overwrite_nothing(leafwatch, leaf):
    photo = leaf.with_suffix(".png")
    Image.open(leaf).save(photo)
    before = photo.read_bytes()
    records = leafwatch("diagnose", leaf, photo, "--masks", leaf.parent, "--format", "json").records()
    assert photo.read_bytes() == before
    assert len({record["mask"] for record in records}) == 2

    (record,) = leafwatch("diagnose", leaf, "--masks", leaf.parent / "masks", "--format", "json").records()
    mask = np.asarray(Image.open(leaf.parent / "masks" / "leaf.png"))
    assert (mask.shape, set(mask.flat)) == ((400, 300), {0, 1, 2})
    assert record["lesion_percent"] == pytest.approx(100 * (mask == 2).sum() / (mask > 0).sum(), abs=1e-3)


def test_a_file_name_stays_text(leafwatch, leaf, monkeypatch):
    monkeypatch.chdir(leaf.parent)
    leaf.rename("@[red]leaf.jpg")
    (row,) = csv.DictReader(io.StringIO(leafwatch("diagnose", "@[red]leaf.jpg", "--format", "csv").stdout))
    assert row["file"] == "'@[red]leaf.jpg"
    assert "@[red]leaf.jpg" in leafwatch("diagnose", "@[red]leaf.jpg").stdout


def test_an_unknown_crop_is_a_wrong_call_and_an_empty_folder_a_failure(leafwatch, tmp_path):
    assert "choose" in leafwatch("diagnose", tmp_path, "--crop", "kale", status=2).stderr
    assert "has no JPEG" in leafwatch("diagnose", tmp_path, status=1).stderr


def test_it_loads_no_heavy_library(leaf):
    script = (
        "import sys; from dashboard.cli import main; main(sys.argv[1:], standalone_mode=False);"
        "assert not {'streamlit', 'pandas', 'sklearn', 'torch', 'firebase_admin'} & set(sys.modules)"
    )
    subprocess.run(
        [sys.executable, "-c", script, "diagnose", leaf, "--save"], check=True, capture_output=True
    )


def test_a_cut_short_file_among_the_masks_is_left_alone(leafwatch, leaf, tmp_path):
    Image.radial_gradient("L").save(half := tmp_path / "leaf.png")
    half.write_bytes(cut := half.read_bytes()[:500])
    (record,) = leafwatch("diagnose", leaf, "--masks", tmp_path, "--format", "json").records()
    assert (record["mask"], half.read_bytes()) == (str(tmp_path / "leaf-2.png"), cut)


def test_a_huge_photo_gets_our_refusal_and_no_warning(tmp_path):
    Image.new("1", (10_000, 9_000)).save(tmp_path / "huge.png")
    command = [sys.executable, "-c", "from dashboard.cli import main; main()", "diagnose", "huge.png"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stderr
    assert said == "huge.png: The photo has over 80 megapixels; save a smaller copy.\n"


def test_reading_the_model_from_a_store_loads_no_report_and_no_migration(leaf, store):
    script = (
        "import sys; from dashboard.cli import main; main(sys.argv[1:], standalone_mode=False);"
        "assert {'sqlalchemy', 'pydantic', 'alembic'} & set(sys.modules) == {'sqlalchemy'}"
    )
    subprocess.run([sys.executable, "-c", script, "diagnose", leaf], check=True, capture_output=True)
