"""Saves a document that a person has written, unless Leafwatch could not then read it."""

from greenhouse.config.settings import Settings
from greenhouse.discovery.mappings import parse_mapping
from greenhouse.errors import LeafwatchError
from greenhouse.folder import toml_files
from greenhouse.folder.documents import KEYS_FOLDER, RECIPIENTS_FILE, SETTINGS_FILE, Document
from greenhouse.notifying.recipients import Recipients

MAX_DOCUMENT_BYTES = 2_000_000
_MODELS: dict[str, type[toml_files.Section]] = {SETTINGS_FILE: Settings, RECIPIENTS_FILE: Recipients}


def check_editable(place: Document) -> Document:
    if place.name.startswith(f"{KEYS_FOLDER}/"):
        raise LeafwatchError("A key is neither shown nor edited; upload another on the Connect page.")
    return place


def save_checked(place: Document, text: str, instead_of: str | None = None) -> None:
    """`instead_of` is the text that was edited, so that what was saved meanwhile is not silently lost."""
    draft = "your text"
    if model := _MODELS.get(place.name):
        toml_files.validate(model, toml_files.parse(text, draft).unwrap(), draft)
    else:
        parse_mapping(text, draft)

    def edit() -> str:
        if instead_of is not None and (place.read() or "") != instead_of:
            raise LeafwatchError(f"{place.name} was changed meanwhile; saving again replaces that change.")
        return text

    place.change(edit)
