"""Whether history is being recorded, by any process, in one word that anyone may be told."""

from enum import StrEnum
from pathlib import Path

from greenhouse.config.settings import load_settings
from greenhouse.connections.opening import Secrets, connections, source_name
from greenhouse.errors import LeafwatchError
from greenhouse.readings.source_health import problems_of
from greenhouse.service.duties import ALERTS, STUCK_SECONDS, progress_of
from greenhouse.service.follower import OFFER_SECONDS
from greenhouse.store import Store


class State(StrEnum):
    """From best to worst."""

    IDLE = "idle"
    WORKING = "working"
    SOURCE_DOWN = "source_down"
    STUCK = "stuck"
    STOPPED = "stopped"
    SETTINGS_WRONG = "settings_wrong"
    STORE_DOWN = "store_down"

    @property
    def ok(self) -> bool:
        """Also while Firebase is down, since restarting Leafwatch would not mend that."""
        return self in (State.IDLE, State.WORKING, State.SOURCE_DOWN)


def recorder_state(store: Store, home: Path, secrets: Secrets | None = None) -> State:
    """That of the source which is worst off. Never raises."""
    try:
        alerts_stuck = store.is_claimed(ALERTS) and progress_of(store, ALERTS).silence > STUCK_SECONDS
        try:
            connected = connections(load_settings(home), secrets)
        except LeafwatchError:
            return State.SETTINGS_WRONG
        states = [_source_state(store, source_name(each)) for each in connected]
    except (LeafwatchError, OSError):
        return State.STORE_DOWN
    return max([*states, State.STUCK if alerts_stuck else State.IDLE], key=list(State).index)


def _source_state(store: Store, name: str) -> State:
    progress = progress_of(store, name)
    # A source is free for a moment while it changes hands.
    if not store.is_claimed(name) and progress.since_step > 3 * OFFER_SECONDS:
        return State.STOPPED
    if progress.silence > STUCK_SECONDS:
        return State.STUCK
    return State.SOURCE_DOWN if problems_of(store, name)[0] else State.WORKING
