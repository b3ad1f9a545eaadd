"""Holds the shipped files to their stored outputs and to their report.

After rebuilding the model, `python -m tests.inference.test_shipped_model` stores new outputs.
"""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from benchmarks.occlusion import chances_after_hiding
from inference import diagnose, observe, shipped_crops, shipped_head
from inference.backbone import MODEL_FOLDER, shipped_model
from training.evaluation.model_card import model_card
from training.evaluation.report import shipped_report

REFERENCE = Path(__file__).with_name("reference.npz")


def patterns():
    """Spotted green shapes made by arithmetic alone, so that they are the same everywhere."""
    rows, columns = np.mgrid[-1:1:300j, -1:1:400j]
    for waves in (9, 17, 31):
        spots = np.sin(waves * rows) * np.cos(waves * columns) > 0.8
        shade = 0.8 + 0.2 * np.sin(3 * waves * (np.abs(rows) - columns))
        leaf = np.where(spots[..., None], [120, 80, 30], shade[..., None] * [60, 140, 50])
        inside = np.abs(rows) < 0.7 * (1 - 1.3 * columns**2)
        yield Image.fromarray(np.where(inside[..., None], leaf, [150, 140, 150]).astype("u1"))


def outputs():
    seen = [observe(pattern) for pattern in patterns()]
    return {"embeddings": np.stack([e.embedding for e in seen]), "masks": np.stack([e.mask for e in seen])}


def test_the_graph_gives_its_reference_outputs():
    now, stored = outputs(), np.load(REFERENCE)
    # Processors round differently, and int8 magnifies that a little.
    distances = np.linalg.norm(now["embeddings"].astype("f4") - stored["embeddings"], axis=1)
    assert distances.max() < 0.12
    assert (now["masks"] == stored["masks"]).mean() > 0.98


def test_the_model_is_under_40_megabytes():
    assert sum(file.stat().st_size for file in MODEL_FOLDER.iterdir()) < 40e6


def test_the_card_and_the_reports_are_of_the_shipped_model():
    reports = [shipped_report(crop) for crop in shipped_crops()]
    for report in reports:
        assert report.model.startswith(shipped_model())
        assert report.policy == shipped_head(report.crop).policy
    assert (Path(__file__).parents[2] / "docs" / "model-card.md").read_text("utf-8") == model_card(reports)


def test_diagnose_does_on_field_photos_what_the_report_says(corpus):
    labels, reported = shipped_head("tomato").labels, shipped_report("tomato").sections[0]
    photos = [path for path in corpus.paths(setting="field") if path.parent.name in labels]
    answers = [(diagnose(path), path.parent.name) for path in photos]
    sure = [answer.label == truth for answer, truth in answers if answer.outcome == "confident"]
    right = np.mean([answer.label == truth for answer, truth in answers])
    assert right == pytest.approx(reported.accuracy.value, abs=0.02)
    assert len(sure) / len(photos) == pytest.approx(reported.answered.value, abs=0.03)
    assert right >= 0.7
    assert np.mean(sure) >= 0.9


def test_hiding_the_hottest_parts_of_the_heat_map_hurts_most(corpus):
    left = chances_after_hiding(corpus.paths(setting="field", label="early_blight")[:16])
    assert left["hottest"] < min(left["as much, moved elsewhere"], left["coldest"]) - 0.05


if __name__ == "__main__":
    np.savez_compressed(REFERENCE, **outputs())
