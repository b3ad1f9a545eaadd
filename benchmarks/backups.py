"""Times a backup and a restore of one rig's year: `python -m benchmarks.backups FOLDER [DAYS]`.

FOLDER must be new. With LEAFWATCH_DATABASE_URL set to an empty database, that is timed too.
"""

import os
import random
import subprocess
import sys
import time
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path

import psutil

from greenhouse.config.settings import Storage
from greenhouse.folder.home import DATABASE_VARIABLE
from greenhouse.keeping.disk import disk_use
from greenhouse.keeping.room import size_in_words, stored_bytes
from greenhouse.photos import storing
from greenhouse.store import open_store
from greenhouse.store.schema import pictures
from greenhouse.times import to_seconds
from tests.support.greenhouse import Greenhouse

PHOTO_BYTES = 50_000


def build(home: Path, days: int) -> None:
    """A report every three minutes, and a frame every half hour."""
    noise = random.Random(1)
    with closing(open_store(home)) as store:
        greenhouse = Greenhouse(store)
        for day in range(0, days, 5):
            greenhouse.record([{}] * 480 * min(5, days - day))
        with store.read() as connection:
            print(f"Bytes a reading: {stored_bytes(connection) / greenhouse.recorder.tally.readings:.0f}")
        with store.write() as connection:
            for number in range(48 * days):
                taken = to_seconds(greenhouse.now - timedelta(minutes=30 * number))
                photo = storing.keep(connection, noise.randbytes(PHOTO_BYTES))
                row = {"kind": "frame", "device": "camera", "key": str(number), "file": "leaf.jpg"}
                connection.execute(pictures.insert().values(**row, time=taken, photo=photo))
        start = time.process_time()
        use = disk_use(store, Storage(), greenhouse.now)
        print(
            f"Forecast for {size_in_words(use.total)}: {1000 * (time.process_time() - start):.0f} ms of CPU"
        )


def measure(label: str, home: Path, url: str, *arguments: object) -> None:
    command = [sys.executable, "-c", "from dashboard.cli import main; main()", *map(str, arguments)]
    environment = os.environ | {"LEAFWATCH_HOME": str(home), DATABASE_VARIABLE: url}
    start, memory, cpu = time.monotonic(), 0, 0.0
    process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            memory, cpu = max(memory, process.memory_info().rss), sum(process.cpu_times()[:2])
        time.sleep(0.05)
    assert process.returncode == 0
    print(f"{label}: {time.monotonic() - start:.0f} s, {cpu:.0f} s of CPU, {size_in_words(memory)} of memory")


def main(folder: Path, days: int) -> None:
    folder.mkdir()
    file = folder / "year.backup"
    build(folder / "first", days)
    measure("Backup from SQLite", folder / "first", "", "backup", file)
    measure("Restore to SQLite", folder / "second", "", "restore", file)
    if url := os.environ.get(DATABASE_VARIABLE):
        measure("Restore to PostgreSQL", folder / "third", url, "restore", file)
        measure("Backup from PostgreSQL", folder / "third", url, "backup", file)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 365)
