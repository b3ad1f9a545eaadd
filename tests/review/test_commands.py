import csv

import pytest

from greenhouse.judging.uploads import annotate
from greenhouse.review.queue import waiting_ids
from tests.support.cases import add_frame, doubtful_uploads, sampled_key, sure
from training.folders import read_class_folders


def test_a_case_is_listed_decided_exported_and_undone(leafwatch, store, doubting, plants):
    frames = [add_frame(store, plants[0], hour) for hour in range(2)]
    (listed,) = leafwatch("review", "list", "--format", "json").records()
    assert sorted(listed["files"]) == [frame.file for frame in frames]
    assert listed["label"] == frames[0].diagnosis.label
    assert listed["reasons"] == list(frames[0].diagnosis.reasons)
    assert "2 frames" in leafwatch("review", "list").stdout

    told = leafwatch("review", "decide", listed["case"], "leaf_mould", "--by", "Ana", "--advice", "Air it.")
    assert "new class. If you meant leaf_mold" in told.stderr
    assert leafwatch("review", "list", "--format", "json").stdout == ""
    rows = leafwatch("export", "frames", "--format", "json").records()
    assert [(row["decision"], row["label"], row["advice"]) for row in rows] == [
        ("leaf_mould", listed["label"], "Air it.")
    ] * 2

    assert "Ana had already decided" in leafwatch("review", "decide", listed["case"], "another-photo").stderr
    assert "Ana's decision stands" in leafwatch("review", "undo", listed["case"]).stderr
    leafwatch("review", "undo", listed["case"])
    assert waiting_ids(store) == [listed["case"]]


def test_a_script_gets_the_class_that_it_names_and_a_hint(leafwatch, store, corpus):
    doubtful_uploads(store, corpus, 1)
    assert leafwatch("review", "decide", 1, "blight").stderr.splitlines() == [
        "Case 1: Blight.",
        "That is a new class. If you meant early_blight or late_blight, undo this.",
    ]


def test_a_spot_checks_label_is_not_listed(leafwatch, store, plants):
    add_frame(store, plants[0], key=sampled_key(), **sure("leaf_mold"))
    for form in ("json", "table"):
        listing = leafwatch("review", "list", "--format", form).stdout
        assert "spot" in listing
        assert "mold" not in listing


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["review", "decide", 99, "healthy"], 1, "There is no case 99"),
        (["review", "decide", 10**30, "healthy"], 2, "CASE"),
        (["review", "decide", 1, "healthy", "--by", " "], 1, "give yours"),
        (["review", "undo", 1], 1, "no decision to undo"),
        (["export", "decided"], 2, "need a folder"),
    ],
)
def test_a_wrong_call_gets_one_sentence(leafwatch, store, corpus, arguments, status, words):
    doubtful_uploads(store, corpus, 1)
    assert words in leafwatch(*arguments, status=status).stderr


def test_decided_photos_export_as_class_folders_that_training_reads(leafwatch, store, corpus, tmp_path):
    folder = tmp_path / "decided"
    uploads = doubtful_uploads(store, corpus, 4)
    assert "decide some" in leafwatch("export", "decided", folder, status=1).stderr
    annotate(store, uploads[0].id, note="=1+1")
    for upload, label in zip(uploads, ("healthy", "../../sun scald", "aux", "unusable"), strict=True):
        leafwatch("review", "decide", upload.case_id, label)
    leafwatch("export", "decided", folder)

    examples = read_class_folders(folder, "tomato")
    with (folder / "decisions.csv").open(encoding="utf-8", newline="") as index:
        rows = list(csv.DictReader(index))
    assert {(folder / row["file"], row["label"]) for row in rows} == {(e.path, e.label) for e in examples}
    assert [row["label"] for row in rows] == ["healthy", "sun_scald", "aux"]
    assert rows[0]["note"] == "'=1+1"
    assert "not empty" in leafwatch("export", "decided", folder, status=1).stderr
