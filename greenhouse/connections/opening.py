"""Turns a connection's settings into a live source, with the mapping that says how to read it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from data_sources.folder import FolderPhotos
from data_sources.layout import Layout
from data_sources.source import PhotoSource, Source, SourceError
from greenhouse.config.settings import Firebase, Settings
from greenhouse.discovery.layouts import discover, unseen
from greenhouse.discovery.mappings import load_mapping, mapping_for_database, mapping_path
from greenhouse.folder.documents import KEYS_FOLDER, Document, FileDocument, document
from greenhouse.folder.home import home_folder

# The `[firebase]` table of Streamlit's secrets: a key file's fields, or its text as `credentials`,
# and optionally `url` and `bucket`.
Secrets = Mapping[str, Any]

NOT_CONNECTED = "No rig is connected; run `leafwatch connect URL` first."


def connections(settings: Settings, secrets: Secrets | None = None) -> list[Firebase]:
    """The databases to record from. The settings file outranks the secrets."""
    if not settings.connections and secrets and secrets.get("url"):
        return [Firebase(url=str(secrets["url"]), bucket=str(secrets.get("bucket", "")) or None)]
    return settings.connections


def source_name(firebase: Firebase) -> str:
    """An address that is none may be a pasted secret, and is not repeated."""
    from data_sources.firebase import database_url

    try:
        return database_url(firebase.url)
    except SourceError:
        return "A database in the settings"


def key_in(secrets: Secrets | None) -> Any:
    return secrets and (secrets if "private_key" in secrets else secrets.get("credentials"))


def key_document(home: Path, url: str) -> Document:
    """Where a key that was uploaded for this database is kept."""
    return document(home, f"{KEYS_FOLDER}/{mapping_path(home, url).stem}.json")


def key_path(home: Path, url: str) -> Path:
    """What the settings call that key. On PostgreSQL it must mean the same on every machine."""
    kept = key_document(home, url)
    return kept.path.absolute() if isinstance(kept, FileDocument) else Path(kept.name)


def saved_key(firebase: Firebase) -> Path | str | None:
    """The key that the settings name: an uploaded one's text, or else a file on this machine."""
    named = firebase.credentials
    if named and not named.is_absolute():
        kept = key_document(home_folder(), firebase.url)
        # Windows writes the name with a backslash.
        if str(named).replace("\\", "/") == kept.name:
            return kept.read() or named
    return named


def settings_for(firebase: Firebase, settings: Settings) -> Settings:
    own = firebase.rig_timezone
    return settings.model_copy(update={"rig_timezone": own}) if own else settings


@contextmanager
def open_source(firebase: Firebase, key: Any = None) -> Iterator[Source]:
    """Makes no request. `key` serves where no key file is named. Raises SourceError if either is bad."""
    from data_sources.credentials import load_key
    from data_sources.firebase import BucketPhotos, FirebaseTree, database_url, firebase_app

    key = saved_key(firebase) or key
    with firebase_app(firebase.url, load_key(key) if key else None) as app:
        photos: PhotoSource | None = None
        if firebase.photo_folder:
            photos = FolderPhotos(firebase.photo_folder.expanduser())
        elif firebase.bucket:
            photos = BucketPhotos(app, firebase.bucket)
        yield Source(database_url(firebase.url), FirebaseTree(app), photos)


def current_layout(home: Path, source: Source, settings: Settings, now: int) -> Layout:
    """The saved mapping, which first takes in any device or list that the database has gained."""
    saved = load_mapping(mapping_path(home, source.name))
    if saved is not None and not unseen(source.tree, saved if saved.paths else Layout()):
        return saved
    mapping = mapping_for_database(home, source.name, discover(source.tree, settings.rig_zone, now), settings)
    mapping.save()
    return mapping.layout
