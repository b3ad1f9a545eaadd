"""What is wrong with Leafwatch itself, as against the greenhouse."""

from datetime import datetime

from greenhouse.store import Store
from greenhouse.troubles import noted_troubles


def own_troubles(store: Store, now: datetime) -> list[str]:
    """Sentences with cause and remedy, the gravest first."""
    return noted_troubles(store, now)
