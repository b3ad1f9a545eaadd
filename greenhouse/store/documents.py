"""Documents as rows, so that every process that shares a PostgreSQL store has the same ones."""

import atexit
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import sqlalchemy as sa

from greenhouse.folder.documents import Document
from greenhouse.store.database import Store
from greenhouse.store.postgres import Postgres
from greenhouse.store.schema import documents
from greenhouse.store.statements import upsert

_open: dict[str, Store] = {}
_opening = threading.Lock()


@dataclass(frozen=True)
class StoredDocument(Document):
    url: str = field(repr=False)

    def __str__(self) -> str:
        return f"the database's {self.name} (`leafwatch settings edit {self.name}`)"

    def read(self) -> str | None:
        with _opened(self.home, self.url).read() as connection:
            text: str | None = connection.scalar(
                sa.select(documents.c.text).where(documents.c.name == self.name)
            )
        return text

    def change(self, edit: Callable[[], str | None]) -> None:
        # Turns of their own, so that saving a setting does not wait for a long import.
        with _opened(self.home, self.url).write("documents") as connection:
            if (text := edit()) is None:
                connection.execute(documents.delete().where(documents.c.name == self.name))
            else:
                upsert(connection, documents, name=self.name, text=text)


def stored_documents(home: Path, url: str) -> list[Document]:
    with _opened(home, url).read() as connection:
        names = connection.scalars(sa.select(documents.c.name).order_by(documents.c.name))
        return [StoredDocument(home, name, url) for name in names]


@atexit.register
def close_documents() -> None:
    with _opening:
        while _open:
            _open.popitem()[1].close()


def _opened(home: Path, url: str) -> Store:
    with _opening:
        if url not in _open:
            _open[url] = Store(Postgres(url), home)
        return _open[url]
