"""Real leaf photos, from the corpus under the folder that LEAFWATCH_SHARED names."""

import csv
import io
import os
from pathlib import Path

import pytest
from PIL import Image


class Corpus:
    def __init__(self):
        self.folder = Path(os.environ.get("LEAFWATCH_SHARED", "shared"), "leaves")
        manifest = self.folder / "manifest.csv"
        if not manifest.is_file():
            pytest.skip("needs the photo corpus: set LEAFWATCH_SHARED to the folder that holds leaves/")
        with manifest.open(encoding="utf-8", newline="") as file:
            self.rows = list(csv.DictReader(file))

    def paths(self, **wanted):
        """The photos with these values in the manifest: by default, tomato from the test split."""
        wanted = {"crop": "tomato", "split": "test"} | wanted
        return [self.folder / row["file"] for row in self.rows if wanted.items() <= row.items()]

    def jpegs(self, count, **wanted):
        """Photos spread over those that match, as a webcam would save them."""
        paths = self.paths(**wanted)
        return [jpeg(Image.open(path)) for path in paths[:: len(paths) // count][:count]]


def jpeg(picture, **options):
    buffer = io.BytesIO()
    picture.convert("RGB").save(buffer, "JPEG", quality=92, **options)
    return buffer.getvalue()
