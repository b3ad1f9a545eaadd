import shutil

import pytest
from PIL import Image, ImageEnhance

from greenhouse.photos.heads import head_for, known_crops


@pytest.fixture
def folder(corpus, tmp_path):
    """Three plants, which the shipped heads do not name, under names as people type them."""
    for label, name in {"corn": "Corn", "squash": "squash leaf", "peach": "Peach"}.items():
        (tmp_path / "plants" / name).mkdir(parents=True)
        for path in corpus.paths(crop="other", label=label, split="train")[:20]:
            shutil.copy(path, tmp_path / "plants" / name)
    return tmp_path / "plants"


def test_a_trained_crop_is_cleaned_kept_and_used(leafwatch, folder, corpus, store):
    first, second = sorted((folder / "Corn").iterdir())[:2]
    Image.open(first).resize((200, 200)).save(folder / "Corn" / "smaller copy.jpg", quality=90)
    shutil.copy(second, folder / "Peach" / "misfiled.webp")
    (folder / "Rare").mkdir()
    shutil.copy(corpus.paths(crop="other", label="cherry")[0], folder / "Rare")

    messages = leafwatch("train", folder, "--crop", "Weeds").stderr
    assert "Dropped 1 duplicate photo." in messages
    assert "conflicting labels" in messages
    assert "misfiled.webp" in messages
    assert "Left out the class rare" in messages
    assert "weeds" in known_crops(store)
    assert head_for(store, "weeds").labels == ("corn", "peach", "squash_leaf")

    unseen = corpus.paths(crop="other", label="squash")
    records = leafwatch("diagnose", *unseen, "--crop", "weeds", "--format", "json").records()
    assert sum(record["label"] == "squash_leaf" for record in records) >= 0.8 * len(unseen)


def test_training_warns_when_brightness_gives_the_class_away(leafwatch, folder):
    for path in (folder / "Corn").iterdir():
        dim = ImageEnhance.Brightness(Image.open(path)).enhance(0.4)
        path.unlink()
        dim.save(path)
    assert "Brightness alone names the class" in leafwatch("train", folder, "--crop", "weeds").stderr


def test_what_cannot_be_trained_says_why(leafwatch, folder):
    assert "already has a tomato model" in leafwatch("train", folder, "--crop", "tomato", status=2).stderr
    assert "printable characters" in leafwatch("train", folder, "--crop", " ", status=2).stderr
    assert (
        "one subfolder for each class" in leafwatch("train", folder / "Corn", "--crop", "x", status=1).stderr
    )
    assert "name its subfolders from" in leafwatch("evaluate", folder, status=1).stderr


def test_evaluate_counts_a_misfiled_photo_as_the_worst_mistake(leafwatch, corpus, tmp_path):
    for label, name in {"healthy": "Tomato___healthy", "late_blight": "Late Blight"}.items():
        (tmp_path / "checked" / name).mkdir(parents=True)
        for path in corpus.paths(setting="lab", label=label, split="train")[:6]:
            shutil.copy(path, tmp_path / "checked" / name)
    healthy = corpus.paths(setting="lab", label="healthy", split="train")[7]
    shutil.copy(healthy, tmp_path / "checked" / "Late Blight" / "misfiled.webp")

    (report,) = leafwatch("evaluate", tmp_path / "checked", "--format", "json").records()
    (section,) = report["sections"]
    assert section["confusion"] == [[6, 0], [1, 6]]
    assert (section["accuracy"]["value"], section["majority"]) == (12 / 13, 7 / 13)
    assert len(section["alternatives"]) == 5
    printed = leafwatch("evaluate", tmp_path / "checked").stdout
    assert "misfiled.webp" in printed.partition("Worst mistakes")[2]
    assert "Late blight, beside healthy" in printed.partition("Photos to collect next")[2]


def test_the_fewest_photos_that_are_asked_for_are_enough(leafwatch, folder):
    for kind in folder.iterdir():
        for path in sorted(kind.iterdir())[5:]:
            path.unlink()
    assert "3 classes from 15 photos" in leafwatch("train", folder, "--crop", "weeds").stderr


@pytest.mark.parametrize("text", [b"name,note\na,b\n", b"\xff\xfe"])
def test_a_manifest_that_is_not_a_corpus_is_refused_plainly(leafwatch, tmp_path, text):
    (tmp_path / "manifest.csv").write_bytes(text)
    assert "is not a corpus's manifest" in leafwatch("evaluate", tmp_path, status=1).stderr
