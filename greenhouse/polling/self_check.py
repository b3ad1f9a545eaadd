"""What is wrong with Leafwatch itself, as against the greenhouse."""

from datetime import datetime

import sqlalchemy as sa

from greenhouse.errors import LeafwatchError
from greenhouse.polling.true_time import SET_THE_CLOCK, WRONG_CLOCK
from greenhouse.readings.devices import MOST_AHEAD
from greenhouse.store import Store
from greenhouse.store.schema import series, sources
from greenhouse.store.troubles import noted_troubles, probe_writing, stoppage
from greenhouse.times import MINUTE, from_seconds, in_words, to_seconds

# A recorder at work leaves its mark every minute.
OVERDUE_SECONDS = 3 * MINUTE


def own_troubles(store: Store, now: datetime) -> list[str]:
    """Sentences with cause and remedy."""
    with store.read() as connection:
        attempted = connection.scalar(sa.select(sa.func.max(sources.c.last_attempt)))
        latest = connection.scalar(sa.select(sa.func.max(series.c.last_time)))
    found = noted_troubles(store, now)
    if attempted is not None and to_seconds(now) - attempted > OVERDUE_SECONDS:
        # A recorder in another process cannot leave word that the store is full.
        try:
            probe_writing(store)
        except LeafwatchError as error:
            found.insert(0, stoppage(error))
    ahead = from_seconds(latest or 0) - now
    if ahead > MOST_AHEAD and not any(each.startswith(WRONG_CLOCK) for each in found):
        found.append(
            f"{WRONG_CLOCK} {in_words(ahead)} behind the latest reading, so no age is known; {SET_THE_CLOCK}"
        )
    return list(dict.fromkeys(found))
