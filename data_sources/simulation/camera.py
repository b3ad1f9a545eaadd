"""The simulated rig's camera: its frames, and what the rig's own script makes of them."""

import math
import random
from collections.abc import Sequence
from datetime import datetime
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw

from data_sources.simulation.leaves import DrawnLeaf, draw_leaf
from data_sources.simulation.scenario import Scenario, Trouble

MOST_LESION_PERCENT = 26
BROWN_FROM_SOIL_PERCENT = 15


class Camera:
    """Draws the scenario's leaf, or shows the given photos in turn."""

    def __init__(self, scenario: Scenario, photos: Sequence[Path] = ()) -> None:
        self._scenario = scenario
        self._photos = photos

    def lesion_percent(self, time: datetime) -> float:
        """The truth: a logistic curve from nothing, over the days of blight so far."""
        growth = math.exp(0.4 * self._scenario.days_suffered(Trouble.BLIGHT, time))
        return MOST_LESION_PERCENT * (growth - 1) / (growth + 60)

    def verdict(self, time: datetime) -> tuple[float, str]:
        """The rig's brown percentage and label. Estimated, so that a month of records needs no drawing."""
        time = self._analysed(time)
        lesion = self.lesion_percent(time)
        soil = BROWN_FROM_SOIL_PERCENT * random.Random(time.timestamp()).uniform(0.8, 1.2)
        return round(100 * (lesion + soil) / (100 - lesion), 4), "Early_blight" if lesion > 2 else "healthy"

    def raw_photo(self, time: datetime) -> bytes:
        if self._photos:
            return self._photos[self._shot(time) % len(self._photos)].read_bytes()
        return _jpeg(self._draw(time).photo)

    def labelled_photo(self, time: datetime) -> bytes:
        """The frame with red outlines and three lines of text, as the rig's script marks it."""
        if self._photos:
            return self.raw_photo(time)
        leaf = self._draw(self._analysed(time))
        pixels = np.array(leaf.photo)
        spots, _ = cv2.findContours(
            (leaf.mask == 2).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
        )
        cv2.drawContours(pixels, [spot for spot in spots if cv2.contourArea(spot) > 300], -1, (255, 0, 0), 2)
        photo = Image.fromarray(pixels)
        brown, label = self.verdict(time)
        taken = f"{time.astimezone(self._scenario.zone):%Y-%m-%d %H:%M}"
        lines = {"red": f"Brown: {brown:.2f}%", "lime": f"Condition: {label}", "cyan": taken}
        for row, (colour, text) in enumerate(lines.items()):
            ImageDraw.Draw(photo).text((10, 8 + 24 * row), text, fill=colour, font_size=18)
        return _jpeg(photo)

    def _analysed(self, time: datetime) -> datetime:
        return self._scenario.began(Trouble.REPEATED_RESULT, time) or time

    def _shot(self, time: datetime) -> int:
        return (time - self._scenario.start) // self._scenario.photo_interval

    def _draw(self, time: datetime) -> DrawnLeaf:
        hour = self._scenario.hour(time)
        daylight = max(0.0, math.sin(math.tau * (hour - 6) / 24))
        light = 0.88 + 0.2 * daylight if 5 <= hour < 21 else 0.04
        return draw_leaf(self._scenario.seed, self.lesion_percent(time), light=light, shot=self._shot(time))


def _jpeg(photo: Image.Image) -> bytes:
    buffer = BytesIO()
    photo.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()
