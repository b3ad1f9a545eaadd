"""Says where a document is wrong without quoting it, since a slip may have put a secret anywhere in it."""

import re
from typing import Any

import tomlkit
from pydantic import TypeAdapter, ValidationError
from tomlkit.exceptions import ParseError, TOMLKitError

from greenhouse.errors import LeafwatchError
from greenhouse.folder.toml_files import reason_for

_PLAIN_NAME = re.compile(r"[a-z_]{1,24}|\d{1,3}")


def proofread(model: Any, name: str, text: str | None) -> Any:
    """The document as a `model`. None is a text that could not be read."""
    if text is None:
        raise LeafwatchError(f"{name} cannot be read; check its permissions, and save it as UTF-8.")
    try:
        return TypeAdapter(model).validate_python(tomlkit.parse(text).unwrap())
    except (TOMLKitError, RecursionError) as error:
        where = f" at line {error.line}" if isinstance(error, ParseError) else ""
        fault = f"is not TOML{where}"
    except ValidationError as error:
        parts = [str(part) for part in error.errors()[0]["loc"]]
        setting = ".".join(part if _PLAIN_NAME.fullmatch(part) else "*" for part in parts) or "a setting"
        reason = re.sub(r"""^['"].*['"]""", "that", reason_for(error))
        fault = f"has {setting} wrong ({reason})"
    raise LeafwatchError(f"{name} {fault}; correct it with `leafwatch settings edit {name}`.")
