"""TOML files that people also edit by hand: checked when read, and saved with their comments intact."""

from collections.abc import Callable
from typing import Any, TypeVar

import tomlkit
from pydantic import BaseModel, ConfigDict, ValidationError
from tomlkit.exceptions import TOMLKitError

from greenhouse.errors import LeafwatchError
from greenhouse.folder.documents import Document, FileDocument


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


Model = TypeVar("Model", bound=Section)
# Where a person can correct it.
Place = Document | str


class WrongSettingError(LeafwatchError):
    def __init__(self, error: ValidationError, place: Place) -> None:
        self.reason = reason_for(error)
        name = ".".join(map(str, error.errors()[0]["loc"]))
        which = f"The setting {name}" if name else "A setting"
        super().__init__(f"{which} is wrong ({self.reason}); correct it in {place}.")


def reason_for(error: ValidationError) -> str:
    first = error.errors()[0]
    if first["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return "there is none of that name"
    return first["msg"].removeprefix("Value error, ")


def load(model: type[Model], place: Document) -> Model:
    return validate(model, parse(place.read(), place).unwrap(), place)


def update(model: type[Model], place: Document, changes: Callable[[], dict[str, Any]]) -> Model:
    """Saves the top-level keys that `changes` gives once no other writer can interfere. None removes."""

    def edit() -> str:
        toml, changed = parse(place.read(), place), changes()
        values = {name: value for name, value in (toml.unwrap() | changed).items() if value is not None}
        plain = validate(model, values, place).model_dump(mode="json", exclude_none=True)
        for name, value in changed.items():
            if value is None:
                toml.pop(name, None)
            else:
                _assign(toml, name, plain[name])
        return tomlkit.dumps(toml)

    place.change(edit)
    return load(model, place)


def _assign(table: Any, name: str, value: Any) -> None:
    """Touches only what differs, since replacing a table would drop the comments in it."""
    if isinstance(value, dict) and isinstance(table.get(name), dict):
        for gone in table[name].keys() - value.keys():
            del table[name][gone]
        for key, inner in value.items():
            _assign(table[name], key, inner)
    elif table.get(name) != value:
        table[name] = value


def parse(text: str | None, place: Place) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(text or "")
    except (TOMLKitError, RecursionError) as error:
        if isinstance(place, FileDocument):
            raise LeafwatchError(f"{place} cannot be read ({error}); correct it or delete it.") from error
        raise LeafwatchError(f"A setting cannot be read ({error}); correct it in {place}.") from error


def validate(model: type[Model], values: dict[str, Any], place: Place) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise WrongSettingError(error, place) from None
