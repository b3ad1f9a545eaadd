"""Looks at an installation as it is, with no migration and nothing made."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from greenhouse.folder.documents import Document, FileDocument, document_files
from greenhouse.store.database import Store, backend_for
from greenhouse.store.schema import documents


class UntouchedStore(Store):
    """It may be of any revision, or have no tables at all."""

    def __init__(self, home: Path) -> None:
        super().__init__(backend_for(home), home)

    def _bring_up_to_date(self) -> None:
        pass

    @contextmanager
    def write(self, turn: str = "write") -> Iterator[sa.Connection]:
        """Code that takes note of what it finds can run, and leaves no trace."""
        with super().write(turn) as connection:
            yield connection
            connection.rollback()


def texts_in_files(home: Path, *, secret: bool) -> dict[Document, str | None]:
    """None for one that cannot be read."""
    texts: dict[Document, str | None] = {}
    for each in document_files(home):
        if each.secret == secret:
            try:
                texts[each] = (home / each.name).read_text(encoding="utf-8-sig")
            except (UnicodeDecodeError, OSError):
                texts[each] = None
    return texts


def texts_of(connection: sa.Connection, home: Path, *, secret: bool) -> dict[Document, str | None]:
    """The settings and mappings, or else the addresses and keys."""
    if connection.dialect.name == "sqlite" or not sa.inspect(connection).has_table(documents.name):
        return texts_in_files(home, secret=secret)
    rows = connection.execute(documents.select().order_by(documents.c.name))
    named = ((FileDocument(home, name), text) for name, text in rows)
    return {each: text for each, text in named if each.secret == secret}
