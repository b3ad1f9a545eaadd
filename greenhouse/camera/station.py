"""The camera's round: take a frame when one is due, and send whatever waits."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, tzinfo
from pathlib import Path

from data_sources.firebase_writer import FirebaseWriter
from greenhouse.camera.delivery import deliver
from greenhouse.camera.lenses import Lens, NoFrameError
from greenhouse.camera.shots import Shot, develop, in_brief
from greenhouse.camera.spool import Spool
from greenhouse.times import utc_now
from inference import Head, Policy

RETRY = timedelta(minutes=1)
SPOOL_FULL = "The spool is full, so its oldest photos are being dropped; raise --spool-mb to keep more."


@dataclass(kw_only=True)
class Station:
    """A failure is told once and tried again. Only the end of a video, or an unusable spool, stops it."""

    lens: Lens
    head: Head
    policy: Policy
    spool: Spool
    writer: FirebaseWriter
    zone: tzinfo
    interval: timedelta
    on_shot: Callable[[str], None]
    on_problem: Callable[[str], None]
    keep_in: Path | None = None
    clock: Callable[[], datetime] = utc_now
    # The failures that stand, by job.
    problems: dict[str, str] = field(default_factory=dict, init=False)
    _shot_due: datetime | None = field(default=None, init=False)
    _send_due: datetime | None = field(default=None, init=False)
    _send_wait: timedelta = field(default=RETRY, init=False)

    def step(self) -> None:
        now = self.clock()
        if self._reached(self._shot_due, now):
            self._shoot(now)
        if self._reached(self._send_due, now):
            problem = deliver(self.spool, self.writer)
            self._note("sending", problem and f"{problem} What is unsent waits on disk.")
            self._send_due = now + (self._send_wait if problem else self.interval)
            self._send_wait = min(2 * self._send_wait, self.interval) if problem else RETRY

    def _reached(self, due: datetime | None, now: datetime) -> bool:
        # A clock that was set back must not put the job off.
        return due is None or not now < due <= now + self.interval

    def _shoot(self, now: datetime) -> None:
        try:
            frame = self.lens.take(now)
        except NoFrameError as error:
            self._note("taking", str(error))
            self._shot_due = now + RETRY
            return
        self._note("taking", None)
        self._shot_due, self._send_due = now + self.interval, None
        taken = frame.taken.astimezone(self.zone)
        shot, diagnosis = develop(frame.photo, taken, self._shot_due, self.head, self.policy)
        fits = self.spool.add(shot if self.writer.bucket else replace(shot, photos={}))
        self._note("spooling", None if fits else SPOOL_FULL)
        if self.keep_in:
            self._note("keeping", _keep(shot, self.keep_in))
        self.on_shot(f"{shot.raw_name}: {in_brief(diagnosis)}")

    def _note(self, job: str, problem: str | None) -> None:
        before = self.problems.pop(job, None)
        if problem:
            self.problems[job] = problem
        if problem != before:
            self.on_problem(problem or f"{job.capitalize()} photos works again.")


def _keep(shot: Shot, folder: Path) -> str | None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, jpeg in shot.photos.items():
            (folder / name).write_bytes(jpeg)
    except OSError as error:
        return f"Photos cannot be kept in {folder} ({error.strerror}); check its permissions and free space."
    return None
