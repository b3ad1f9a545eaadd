"""Where frames come from: a webcam, a stream, a video file, or a folder that another program fills."""

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2
from PIL import Image

from greenhouse.camera.rig_records import is_marked_copy
from greenhouse.errors import LeafwatchError
from greenhouse.times import from_seconds
from inference import UnreadablePhotoError, find_photos, open_photo
from inference.photos import WORKING_SIZE
from inference.pixels import scaled_to_fit

# A webcam is still finding its exposure in its first frames, and a stream is waiting for a whole picture.
WARM_UP_FRAMES = 15
TIMEOUT_MILLISECONDS = 15_000
STREAM_SCHEMES = ("rtsp://", "rtsps://", "rtmp://", "http://", "https://")


class NoFrameError(LeafwatchError):
    """There is no frame now, though there may be one later."""


class VideoEndedError(Exception):
    pass


class Frame(NamedTuple):
    photo: Image.Image
    taken: datetime


class Lens(Protocol):
    def take(self, now: datetime) -> Frame:
        """Raises NoFrameError or VideoEndedError."""


def open_lens(source: str) -> Lens:
    """Touches no camera yet."""
    # OpenCV's and FFmpeg's messages quote a stream's address, password included.
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    if source.isdecimal() and len(source) < 4:
        return Webcam(int(source))
    if source.lower().startswith(STREAM_SCHEMES):
        return Stream(source)
    path = Path(source).expanduser()
    if path.is_dir():
        return WatchedFolder(path)
    if path.is_file():
        return VideoFile(path)
    if path.is_char_device():
        return Webcam(str(path))
    raise LeafwatchError(
        "The source is not there; give a webcam's number such as 0, an rtsp:// or http:// address, "
        "a video file or a folder."
    )


@dataclass(frozen=True)
class Webcam:
    device: int | str

    def take(self, now: datetime) -> Frame:
        problem = f"Webcam {self.device} gives no picture; plug it in, and stop any program that is using it."
        return Frame(_last_of(cv2.VideoCapture(self.device), WARM_UP_FRAMES, NoFrameError(problem)), now)


class Stream:
    def __init__(self, address: str) -> None:
        self._address = address

    def take(self, now: datetime) -> Frame:
        capture = _decoder(self._address)
        problem = "The stream gives no picture; check its address and password, and that the camera is on."
        return Frame(_last_of(capture, WARM_UP_FRAMES, NoFrameError(problem)), now)


class VideoFile:
    """Stands in for a camera, and gives its next frame each time."""

    def __init__(self, path: Path) -> None:
        self._path = str(path)
        self._position = 0
        _last_of(_decoder(self._path), 1, LeafwatchError(f"{path} is not a video; try an MP4 file."))

    def take(self, now: datetime) -> Frame:
        capture = _decoder(self._path)
        for _ in range(self._position):
            capture.grab()
        self._position += 1
        return Frame(_last_of(capture, 1, VideoEndedError()), now)


class WatchedFolder:
    """Gives the newest photo once, dated by when it was saved."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._last: tuple[float, Path] | None = None

    def take(self, now: datetime) -> Frame:
        photos = (path for path in find_photos(self._folder) if not is_marked_copy(path.name))
        try:
            newest = max(((path.stat().st_mtime, path) for path in photos), default=None)
        except OSError:
            raise NoFrameError(
                f"A photo in {self._folder} vanished or is locked; check the folder."
            ) from None
        if newest is None or (self._last and newest <= self._last):
            raise NoFrameError(f"No new photo is in {self._folder}; check the program that saves them.")
        saved, path = newest
        try:
            photo = open_photo(path)
        except UnreadablePhotoError as error:
            raise NoFrameError(f"{path.name}: {error}") from None
        self._last = newest
        return Frame(photo, min(now, from_seconds(int(saved))))


def _decoder(address: str) -> cv2.VideoCapture:
    # Each further thread would hold frames of its own.
    limits = [cv2.CAP_PROP_N_THREADS, 1]
    limits += [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, TIMEOUT_MILLISECONDS]
    limits += [cv2.CAP_PROP_READ_TIMEOUT_MSEC, TIMEOUT_MILLISECONDS]
    return cv2.VideoCapture(address, cv2.CAP_FFMPEG, limits)


def _last_of(capture: cv2.VideoCapture, count: int, failure: Exception) -> Image.Image:
    """Closes the capture, since one left open would hand out old frames from its buffer."""
    last = None
    try:
        for _ in range(count):
            found, pixels = capture.read()
            if not found:
                break
            last = pixels
    finally:
        capture.release()
    if last is None:
        raise failure
    # Before any copy is made of it, to save memory.
    small = cv2.resize(last, scaled_to_fit(last.shape[1::-1], WORKING_SIZE), interpolation=cv2.INTER_AREA)
    return Image.fromarray(cv2.cvtColor(small, cv2.COLOR_BGR2RGB))
