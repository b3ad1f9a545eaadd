"""The database that holds everything recorded."""

from greenhouse.store.database import Store, open_store

__all__ = ["Store", "open_store"]
