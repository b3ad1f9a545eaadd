"""Mapping files: one for each database, written from what was found in it, for people to correct."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import TypeAdapter, ValidationError

from data_sources.layout import EACH, Layout
from greenhouse.config.settings import Settings
from greenhouse.discovery.layouts import Discovery, extended
from greenhouse.errors import LeafwatchError
from greenhouse.folder import toml_files
from greenhouse.folder.documents import MAPPINGS_FOLDER, Document, document, list_documents

HEADER = """\
# How Leafwatch reads this database. Correct anything here, and stored history follows: at once while
# it is recording, or at the next sync or import. docs/mapping.md explains each key.
# The file is written again, without your comments, when the database gains a node.

"""

_LAYOUT = TypeAdapter(Layout)
_CONSOLE_EXPORT = re.compile(r"([a-z0-9-]+?)-default-rtdb-.*export.*")


@dataclass(frozen=True)
class Mapping:
    path: Document
    layout: Layout
    # What is ambiguous. Empty once the file has been corrected.
    notes: list[str]

    @property
    def advice(self) -> str:
        return f"If any of this is wrong, correct it in {self.path}"

    def save(self) -> None:
        """Leaves the file alone if it already says the same."""
        if load_mapping(self.path) != self.layout:
            self.path.write(HEADER + tomlkit.dumps(_as_toml(self.layout)))


def mapping_path(home: Path, url: str) -> Document:
    from data_sources.firebase import database_name, database_url

    return _named(home, database_name(database_url(url)))


def load_mapping(path: Document) -> Layout | None:
    return None if (text := path.read()) is None else parse_mapping(text, path)


def parse_mapping(text: str, path: toml_files.Place) -> Layout:
    try:
        return _LAYOUT.validate_python(toml_files.parse(text, path).unwrap())
    except ValidationError as error:
        raise toml_files.WrongSettingError(error, path) from None


def mapping_for_database(home: Path, url: str, found: Discovery, settings: Settings) -> Mapping:
    """A rig that was first known from its exports keeps its devices."""
    path = mapping_path(home, url)
    connected = {mapping_path(home, each.url) for each in settings.connections}
    saved = _saved(home)
    rivals = [each for at, each in saved.items() if at in connected or not _same_rig(each, found.layout)]
    return _mapping(path, found, rivals)


def mapping_for_export(home: Path, file: Path, found: Discovery) -> Mapping:
    """The console names an export after its database. Any other goes by its shape."""
    saved = _saved(home)
    alike = [at for at, each in saved.items() if _same_rig(each, found.layout)]
    if named := _CONSOLE_EXPORT.fullmatch(file.stem):
        path = _named(home, named[1])
        rivals = [each for at, each in saved.items() if at not in alike or not at.stem.startswith("export")]
        return _mapping(path, found, rivals)
    free = (_named(home, f"export-{number}") for number in count(1))
    path = alike[0] if alike else next(each for each in free if each not in saved)
    mapping = _mapping(path, found, list(saved.values()))
    if len(alike) > 1:
        mapping.notes.append(
            f"It has the shape of {len(alike)} databases and was taken for {path.stem}; to name another, "
            "call the file NAME-default-rtdb-export.json."
        )
    return mapping


def _named(home: Path, stem: str) -> Document:
    return document(home, f"{MAPPINGS_FOLDER}/{stem}.toml")


def _mapping(path: Document, found: Discovery, rivals: list[Layout]) -> Mapping:
    saved = load_mapping(path)
    if saved is None or not saved.paths:
        return Mapping(path, _set_apart(found.layout, path.stem, rivals), list(found.notes))
    layout = extended(saved, found)
    corrected = layout.readings == saved.readings != found.layout.readings
    return Mapping(path, layout, [] if corrected else list(found.notes))


def _saved(home: Path) -> dict[Document, Layout]:
    """A file with a slip in it is reported when its own database is read, and holds up no other."""
    layouts = {}
    for path in list_documents(home):
        if path.name.startswith(f"{MAPPINGS_FOLDER}/"):
            with suppress(LeafwatchError):
                layouts[path] = load_mapping(path) or Layout()
    return layouts


def _same_rig(saved: Layout, found: Layout) -> bool:
    if not (saved.readings and found.readings):
        return bool({*saved.paths} & {*found.paths})
    return any(
        old.path == new.path and {*old.fields, *old.ignore} & new.fields.keys()
        for old in saved.readings
        for new in found.readings
    )


def _set_apart(layout: Layout, name: str, rivals: list[Layout]) -> Layout:
    """Two databases may each have a `camera` and a `dev1`, which must not share a history."""
    taken = {device for rival in rivals for device in _devices(rival)}
    if taken & _devices(layout):
        layout = replace(layout, prefix=f"{name}/")
    if any(rival.camera == layout.camera for rival in rivals):
        layout = replace(layout, camera=f"{name}/camera")
    return layout


def _devices(layout: Layout) -> set[str]:
    keys = {feed.device for feed in layout.readings if not feed.for_each}
    for feed in layout.readings:
        places = (place for place in layout.seen if feed.for_each and feed.covers(place))
        keys |= {feed.device.replace(EACH, place.rpartition("/")[2]) for place in places}
    return {layout.prefix + key for key in keys}


def _as_toml(layout: Layout) -> dict[str, Any]:
    """With one line to a field."""
    toml: dict[str, Any] = _LAYOUT.dump_python(layout, mode="json", exclude_defaults=True)
    if "seen" in toml:
        toml["seen"] = tomlkit.item(toml["seen"]).multiline(len(layout.seen) > 4)
    for feed in toml.get("readings", ()):
        for name, meaning in feed.get("fields", {}).items():
            feed["fields"][name] = tomlkit.inline_table()
            feed["fields"][name].update(meaning)
    return toml
