"""The camera's days as a moving picture."""

import io
from collections.abc import Sequence
from datetime import date, tzinfo

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from greenhouse.leaves.leaf_health import frames_on, typical_frame
from greenhouse.photos.storing import load_photo
from greenhouse.store import Store

MOST_FRAMES = 45
SIZE = (560, 420)
FRAME_MILLISECONDS = 350


def time_lapse(store: Store, days: Sequence[date], zone: tzinfo, camera: str | None = None) -> bytes | None:
    """A GIF of each day's typical frame, thinned evenly if there are many. None with fewer than two."""
    chosen = np.unique(np.linspace(0, len(days) - 1, min(len(days), MOST_FRAMES)).round().astype(int))
    stills = []
    for day in (days[index] for index in chosen):
        frame = typical_frame(frames_on(store, day, zone, camera))
        if frame and frame.photo and (jpeg := load_photo(store, frame.photo)):
            still = ImageOps.pad(Image.open(io.BytesIO(jpeg)), SIZE)
            caption = f"{day.day} {day:%b %Y}"
            ImageDraw.Draw(still).text((12, 8), caption, font_size=24, stroke_width=2, stroke_fill="black")
            stills.append(still.quantize(method=Image.Quantize.FASTOCTREE))
    if len(stills) < 2:
        return None
    # It rests on the last day, so that the eye finds where the loop starts.
    durations = [FRAME_MILLISECONDS] * (len(stills) - 1) + [4 * FRAME_MILLISECONDS]
    buffer = io.BytesIO()
    stills[0].save(buffer, "GIF", save_all=True, append_images=stills[1:], duration=durations, loop=0)
    return buffer.getvalue()
