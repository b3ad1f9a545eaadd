"""The recorder's voice. Only a connected rig has one, so the demo and an import never send anything."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from greenhouse.alerting.checking import check_alerts
from greenhouse.config.settings import Settings
from greenhouse.errors import LeafwatchError
from greenhouse.notifying.announcing import announce_alerts, announce_review
from greenhouse.notifying.outbox import deliver
from greenhouse.notifying.recipients import Recipients, load_recipients
from greenhouse.notifying.sending import send_heartbeat
from greenhouse.notifying.wording import Wording
from greenhouse.pacing import is_due
from greenhouse.readings.cameras import list_cameras
from greenhouse.readings.devices import list_devices
from greenhouse.store import Store
from greenhouse.times import utc_now

CHECK_EVERY = timedelta(seconds=30)
HEARTBEAT_EVERY = timedelta(minutes=5)

logger = logging.getLogger(__name__)


class Notifier:
    """`check` is quick and runs with the recorder. `send` waits on the network, in a thread of its own."""

    def __init__(self, store: Store, home: Path, clock: Callable[[], datetime] = utc_now) -> None:
        self._store = store
        self._home = home
        self._clock = clock
        self._checked: datetime | None = None
        self._beaten: datetime | None = None
        self._unsent: tuple[Settings, Recipients] | None = None

    def check(self, settings: Settings, *, recording: bool = True) -> None:
        """While nobody is `recording`, alerts still go out but the heartbeat does not."""
        now = self._clock()
        if not is_due(self._checked, now, CHECK_EVERY):
            return
        self._checked = now
        check_alerts(self._store, settings, now)
        try:
            recipients = load_recipients(self._home)
        except LeafwatchError as error:
            # What is unsaid waits, and a slip in this file must not hold up the recording.
            logger.error("%s", error)
            return
        wording = Wording(
            settings, [*list_devices(self._store, settings), *list_cameras(self._store, settings)]
        )
        announce_alerts(self._store, wording, recipients, now)
        announce_review(self._store, wording, recipients, now)
        self._unsent = (
            settings,
            recipients if recording else recipients.model_copy(update={"heartbeat": None}),
        )

    def send(self) -> bool:
        """Acts only after a check, so that a stuck recorder stops the heartbeat. Never has a backlog."""
        unsent, self._unsent = self._unsent, None
        if unsent:
            settings, recipients = unsent
            deliver(self._store, recipients, settings, self._clock())
            if recipients.heartbeat and is_due(self._beaten, self._clock(), HEARTBEAT_EVERY):
                self._beaten = self._clock()
                if not send_heartbeat(recipients.heartbeat):
                    logger.warning("The heartbeat address did not answer; test it in Settings.")
        return False
