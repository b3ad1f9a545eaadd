"""Repeated jobs: when one is due on a clock that may jump, and the loop that keeps one going."""

import logging
import threading
from collections.abc import Callable
from datetime import datetime, timedelta

from greenhouse.errors import LeafwatchError

IDLE_SECONDS, RETRY_SECONDS = 2, 60

logger = logging.getLogger(__name__)


def is_due(last: datetime | None, now: datetime, every: timedelta) -> bool:
    """A clock that was set back does not put the job off."""
    return last is None or not timedelta() <= now - last < every


def keep_stepping(step: Callable[[], bool], stop: threading.Event) -> None:
    """Repeats a step until told to stop, whatever goes wrong, and rests while there is no backlog."""
    while not stop.is_set():
        try:
            rest = 0 if step() else IDLE_SECONDS
        except LeafwatchError as error:
            logger.error("%s", error)
            rest = RETRY_SECONDS
        except Exception:
            # History that is not recorded is lost for good, so not even a bug may end the loop.
            logger.exception("The recorder failed, and will try again.")
            rest = RETRY_SECONDS
        stop.wait(rest)
