"""TOML files that people also edit by hand: checked when read, and saved with their comments intact."""

import os
from pathlib import Path
from tempfile import mkstemp
from typing import Any, TypeVar

import tomlkit
from pydantic import BaseModel, ConfigDict, ValidationError
from tomlkit.exceptions import TOMLKitError

from greenhouse.errors import LeafwatchError


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


Model = TypeVar("Model", bound=Section)


class WrongSettingError(LeafwatchError):
    def __init__(self, error: ValidationError, path: Path) -> None:
        self.reason = reason_for(error)
        name = ".".join(map(str, error.errors()[0]["loc"]))
        which = f"The setting {name}" if name else "A setting"
        super().__init__(f"{which} is wrong ({self.reason}); correct it in {path}.")


def reason_for(error: ValidationError) -> str:
    return error.errors()[0]["msg"].removeprefix("Value error, ")


def load(model: type[Model], path: Path) -> Model:
    return _validate(model, read(path).unwrap(), path)


def update(model: type[Model], path: Path, changes: dict[str, Any]) -> Model:
    """Saves these top-level keys; None removes one. The file is then readable by its owner alone."""
    document = read(path)
    values = {name: value for name, value in (document.unwrap() | changes).items() if value is not None}
    plain = _validate(model, values, path).model_dump(mode="json", exclude_none=True)
    for name, value in changes.items():
        if value is None:
            document.pop(name, None)
        else:
            _assign(document, name, plain[name])
    write_private(path, tomlkit.dumps(document))
    return load(model, path)


def write_private(path: Path, text: str) -> None:
    """Replaces the file in one step. From its first byte it is readable by its owner alone."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = mkstemp(dir=path.parent, suffix=".tmp")
        with os.fdopen(handle, "w", encoding="utf-8", errors="replace") as file:
            file.write(text)
        Path(draft).replace(path)
    except OSError as error:
        raise LeafwatchError(
            f"{path} cannot be saved ({error.strerror}); check its permissions and the disk's free space."
        ) from error


def _assign(table: Any, name: str, value: Any) -> None:
    """Touches only what differs, since replacing a table would drop the comments in it."""
    if isinstance(value, dict) and isinstance(table.get(name), dict):
        for gone in table[name].keys() - value.keys():
            del table[name][gone]
        for key, inner in value.items():
            _assign(table[name], key, inner)
    elif table.get(name) != value:
        table[name] = value


def read(path: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return tomlkit.document()
    except (TOMLKitError, UnicodeDecodeError, OSError) as error:
        raise LeafwatchError(f"{path} cannot be read ({error}); correct it or delete it.") from error


def _validate(model: type[Model], values: dict[str, Any], path: Path) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise WrongSettingError(error, path) from None
