"""Peak memory of `leafwatch camera`, against the fake database and Storage. For Linux.

Run as `python -m benchmarks.camera_memory`. The command's minute is shortened, so that a day passes quickly.
"""

import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from data_sources.simulation.leaves import draw_leaf
from greenhouse.store import open_store
from tests.support.database import FakeDatabase
from tests.support.storage import BUCKET, StorageEmulator

FRAMES = 48
SIZE = (1920, 1080)
HURRIED = """
import datetime, itertools
from greenhouse import times
from dashboard.cli import main
start, ticks = times.utc_now(), itertools.count()
times.utc_now = lambda: start + next(ticks) * datetime.timedelta(minutes=30)
from dashboard.cli import camera
camera.TICK_SECONDS = 0
try:
    main()
finally:
    print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""

with TemporaryDirectory() as home, FakeDatabase() as database, StorageEmulator() as storage:
    # With a store there, the command also loads what it needs to read a learned head.
    with closing(open_store(Path(home))):
        pass
    video = str(Path(home, "leaves.mp4"))
    writer = cv2.VideoWriter(video, cv2.VideoWriter.fourcc(*"mp4v"), 1, SIZE)
    leaf = cv2.resize(np.asarray(draw_leaf(0, 10).photo)[:, :, ::-1], SIZE)
    for shift in range(FRAMES):
        writer.write(np.roll(leaf, shift, axis=1))
    writer.release()
    command = [sys.executable, "-c", HURRIED, "camera", "--source", video, "--url", database.url]
    environment = os.environ | {"LEAFWATCH_HOME": home, "STORAGE_EMULATOR_HOST": storage.url}
    output = subprocess.check_output([*command, "--bucket", BUCKET], env=environment, text=True)
    print(f"{len(database.get('labeled_photos'))} frames, peak {int(output.split()[-1]) * 1024 / 1e6:.0f} MB")
