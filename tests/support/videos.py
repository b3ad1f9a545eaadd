"""A video file that stands in for a webcam."""

import io

import cv2
import numpy as np
from PIL import Image

SIZE = (640, 480)


def write_video(path, jpegs):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), 1, SIZE)
    for jpeg in jpegs:
        writer.write(np.asarray(Image.open(io.BytesIO(jpeg)).convert("RGB").resize(SIZE))[:, :, ::-1].copy())
    writer.release()
    return path
