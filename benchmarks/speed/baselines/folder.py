"""Classifies a folder of photos with Pillow and EfficientNet-B0. Arguments: the ONNX file and the folder."""

import sys
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image, ImageOps

session = onnxruntime.InferenceSession(sys.argv[1])
for file in sorted(Path(sys.argv[2]).iterdir()):
    with Image.open(file) as photo:
        small = photo.resize((224, 224), Image.Resampling.BILINEAR)
    pixels = np.asarray(ImageOps.exif_transpose(small), np.float32).transpose(2, 0, 1)[None] / 255
    print(file, session.run(None, {"pixels": pixels})[0].argmax())
