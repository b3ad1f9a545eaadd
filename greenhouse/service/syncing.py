"""One round of recording, to the end of the backlog: done here, or by the recorder that is at work."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from greenhouse.config.settings import load_settings
from greenhouse.connections.opening import NOT_CONNECTED, source_name
from greenhouse.errors import LeafwatchError
from greenhouse.intake.samples import Tally
from greenhouse.judging.renewing import renew_heads
from greenhouse.keeping.keeper import Keeper
from greenhouse.notifying.notifier import Notifier
from greenhouse.readings.source_health import forget_others, problems_of
from greenhouse.service.duties import ALERTS, CHORES, Duty, ask_for_round, progress_of
from greenhouse.service.follower import Follower
from greenhouse.store import Store
from greenhouse.times import MINUTE

PATIENCE_SECONDS = 3 * MINUTE
LOOK_EVERY_SECONDS = 0.25
NO_ANSWER = "The Leafwatch that is recording this database does not answer; restart it."


@dataclass(frozen=True)
class Synced:
    # What this process added. None if it read no database itself.
    tally: Tally | None
    # The databases that another process brought up to date.
    elsewhere: list[str]
    problems: list[str]


def sync_all(
    store: Store, home: Path, on_step: Callable[[Tally], None], on_waiting: Callable[[str], None]
) -> Synced:
    """`on_waiting` is told of each database that another process is recording."""
    settings = load_settings(home)
    if not settings.connections:
        raise LeafwatchError(NOT_CONNECTED)
    renew_heads(store)
    forget_others(store, [source_name(each) for each in settings.connections])
    followers = [Follower(store, home, each, settings) for each in settings.connections]

    def total() -> Tally:
        tally = Tally()
        for each in followers:
            tally.add(each.tally)
        return tally

    stop = threading.Event()

    def sync(follower: Follower) -> str | None:
        asked = None
        with closing(follower):
            while not stop.is_set():
                if follower.step():
                    on_step(total())
                elif not follower.standing_by:
                    return follower.problem
                elif asked is None:
                    on_waiting(follower.name)
                    asked = ask_for_round(store, follower.name)
                    stop.wait(LOOK_EVERY_SECONDS)
                elif (progress := progress_of(store, follower.name)).answered >= asked:
                    return problems_of(store, follower.name)[0]
                elif progress.silence > PATIENCE_SECONDS:
                    return NO_ANSWER
                else:
                    stop.wait(LOOK_EVERY_SECONDS)
        return None

    with ThreadPoolExecutor(len(followers)) as pool:
        try:
            problems = dict(zip(followers, pool.map(sync, followers), strict=True))
        finally:
            # Or Ctrl+C would wait for the end of the backlog.
            stop.set()
    _tidy_and_notify(store, home)
    read = [each for each in followers if not problems[each]]
    return Synced(
        tally=total() if any(not each.standing_by for each in read) else None,
        elsewhere=[each.name for each in read if each.standing_by],
        problems=[
            f"{f.name}: {said}" if len(followers) > 1 else said for f, said in problems.items() if said
        ],
    )


def _tidy_and_notify(store: Store, home: Path) -> None:
    with closing(Duty(store, CHORES)) as chores:
        if chores.hold():
            Keeper(store, home).step()
    notifier = Notifier(store, home)
    notifier.check(load_settings(home))
    # Otherwise the messages wait in the store for the process that sends them.
    with closing(Duty(store, ALERTS)) as alerts:
        if alerts.hold():
            notifier.send()
