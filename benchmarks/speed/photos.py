"""Diagnosis of a camera frame, of a folder of phone photos, and of one photo from a cold start."""

import io
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import timm
import torch
from PIL import Image

from benchmarks.speed.photos_as_taken import field_photos, jpeg
from benchmarks.speed.results import Line, faster
from benchmarks.speed.timing import medians, process
from greenhouse.store import open_store
from inference import examine, shipped_head
from inference.backbone import MODEL_FOLDER
from tests.browser.driving import LEAFWATCH

BASELINES = Path(__file__).with_name("baselines")
FRAMES = 30
PHONE_PHOTOS = 60


def measure(scratch, corpus):
    chosen = field_photos(corpus, PHONE_PHOTOS)
    # With a store, as a grower has, the commands also look there for a learned head.
    open_store(scratch / "home").close()
    yield from _frames(scratch, [jpeg(path, (640, 480)) for path in chosen[:FRAMES]])

    folder = scratch / "phone"
    folder.mkdir()
    for number, path in enumerate(chosen):
        (folder / f"{number}.jpg").write_bytes(jpeg(path, (4032, 3024)))
    network = timm.create_model("efficientnet_b0", num_classes=11)
    ours = process(*LEAFWATCH, "diagnose")
    script = process(sys.executable, BASELINES / "folder.py", _export(network, 224, scratch / "b0.onnx"))
    yield faster(
        f"A folder of {PHONE_PHOTOS} phone photos of 12 MP", *medians([ours, script], [folder] * 3), 2
    )

    torch.save(network.state_dict(), scratch / "b0.pt")
    script = process(sys.executable, BASELINES / "one_photo.py", scratch / "b0.pt")
    photos = sorted(folder.iterdir())[:5]
    yield faster(
        "`leafwatch diagnose` on one of them, from a cold start", *medians([ours, script], photos), 4
    )


def _frames(scratch, frames):
    file = _export(timm.create_model("vgg19", num_classes=10), 256, scratch / "vgg19.onnx")
    session, head = onnxruntime.InferenceSession(file), shipped_head("tomato")

    def as_the_rig_does(frame):
        small = Image.open(io.BytesIO(frame)).resize((256, 256), Image.Resampling.BILINEAR)
        return session.run(None, {"pixels": np.asarray(small, np.float32).transpose(2, 0, 1)[None] / 255})

    times = medians([lambda frame: examine(frame, head), as_the_rig_does], frames)
    yield faster("A 640x480 frame, to diagnosis and masks", *times, 3)
    ours, theirs = sum(each.stat().st_size for each in MODEL_FOLDER.iterdir()), file.stat().st_size
    sizes = (f"{size / 1e6:.0f} MB" for size in (ours, theirs))
    yield Line(
        "The model's size, with every crop",
        *sizes,
        f"{theirs / ours:.0f}x smaller",
        "13x",
        theirs >= 13 * ours,
    )


def _export(network, size, file):
    pixels = (torch.zeros(1, 3, size, size),)
    torch.onnx.export(
        network.eval(), pixels, file, input_names=["pixels"], external_data=False, verbose=False
    )
    return file
