"""Settings, mappings, addresses and keys: files in the data folder, or rows where PostgreSQL holds it all."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import mkstemp

from greenhouse.errors import LeafwatchError
from greenhouse.folder.home import postgres_url
from greenhouse.folder.locks import lock_file
from greenhouse.folder.swapping import finish_restore

SETTINGS_FILE = "settings.toml"
RECIPIENTS_FILE = "notifications.toml"
MAPPINGS_FOLDER = "mappings"
KEYS_FOLDER = "keys"
_PATTERNS = (SETTINGS_FILE, RECIPIENTS_FILE, f"{MAPPINGS_FOLDER}/*.toml", f"{KEYS_FOLDER}/*.json")
_NAME = re.compile("|".join(re.escape(each).replace(r"\*", r"[^/\\:\0]+") for each in _PATTERNS))


@dataclass(frozen=True)
class Document(ABC):
    """As a string it is where a person finds it, and fits after the words "correct it in"."""

    home: Path
    # Such as mappings/north.toml.
    name: str

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def secret(self) -> bool:
        return self.name == RECIPIENTS_FILE or self.name.startswith(f"{KEYS_FOLDER}/")

    @abstractmethod
    def read(self) -> str | None:
        """None if there is none. It is small, so the text itself tells whether it has changed."""

    @abstractmethod
    def change(self, edit: Callable[[], str | None]) -> None:
        """Saves what `edit` returns, in one step, while no other writer can. None deletes it."""

    def write(self, text: str | None) -> None:
        self.change(lambda: text)


class FileDocument(Document):
    """Once saved it is readable by its owner alone."""

    @property
    def path(self) -> Path:
        return self.home / self.name

    def __str__(self) -> str:
        return str(self.path)

    def read(self) -> str | None:
        # One written by hand is likely to be open to every account on the machine.
        with suppress(OSError):
            if self.secret and self.path.stat().st_mode & 0o077:
                self.path.chmod(0o600)
        try:
            return self.path.read_text(encoding="utf-8-sig")
        except FileNotFoundError:
            return None
        except (UnicodeDecodeError, OSError) as error:
            raise LeafwatchError(f"{self} cannot be read ({error}); correct it or delete it.") from error

    def change(self, edit: Callable[[], str | None]) -> None:
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with lock_file(self.home, "documents"):
                if (text := edit()) is None:
                    self.path.unlink(missing_ok=True)
                    return
                with replacing(self.path) as draft:
                    draft.write_text(text, encoding="utf-8", errors="replace")
        except OSError as error:
            raise LeafwatchError(
                f"{self} cannot be saved ({error.strerror or 'it is in use'}); "
                "check its permissions and the disk's free space."
            ) from error


def document(home: Path, name: str) -> Document:
    if not _NAME.fullmatch(name):
        raise LeafwatchError(f"Leafwatch keeps no {name!r}; name one such as {', '.join(_PATTERNS[:3])}.")
    if url := postgres_url(home):
        from greenhouse.store.documents import StoredDocument

        return StoredDocument(home, name, url)
    finish_restore(home)
    return FileDocument(home, name)


def list_documents(home: Path) -> list[Document]:
    if url := postgres_url(home):
        from greenhouse.store.documents import stored_documents

        return stored_documents(home, url)
    return document_files(home)


def document_files(home: Path) -> list[Document]:
    finish_restore(home)
    names = (path.relative_to(home).as_posix() for pattern in _PATTERNS for path in home.glob(pattern))
    return [FileDocument(home, name) for name in sorted(names)]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A private draft to fill. After a power cut at any point, `path` is whole: the old one or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = mkstemp(dir=path.parent, suffix=".tmp")
    os.close(handle)
    draft = Path(name)
    try:
        yield draft
        _flush(draft, os.O_RDWR)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    # Windows cannot open a folder, and some network drives cannot flush one.
    with suppress(OSError):
        _flush(path.parent, os.O_RDONLY)
        _flush(path.parent.parent, os.O_RDONLY)


def _flush(path: Path, mode: int) -> None:
    handle = os.open(path, mode)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
