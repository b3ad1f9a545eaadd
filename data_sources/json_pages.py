"""Cuts a JSON document of any size into pages that are read one at a time."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from threading import Lock
from typing import IO, Any, NamedTuple

from data_sources.keys import children, key_order
from data_sources.source import SourceError
from data_sources.values import MAX_DEPTH

PAGE_CHARACTERS = 100_000
# No key or number is this long.
LOOK_AHEAD = 100_000
# Firebase's own limit for one text is 10 MB.
MAX_VALUE_CHARACTERS = 12_000_000
EXPORT_AGAIN = "choose Export JSON at the root of the database in the Firebase console."

_SPACE = re.compile(r"[ \t\n\r]*")
_KEY = re.compile(r'"([^"\\\x00-\x1f]*+(?:\\.[^"\\\x00-\x1f]*+)*+)"[ \t\n\r]*:[ \t\n\r]*')
_COMMA = re.compile(r"[ \t\n\r]*,[ \t\n\r]*")
_AS_BRACES = bytes.maketrans(b"[]", b"{}")
_NO_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
_decode = json.JSONDecoder().raw_decode


class Page(NamedTuple):
    """Children that stand together in the file, and the order of their lowest and highest keys."""

    low: tuple[int, int, str]
    high: tuple[int, int, str]
    load: Callable[[], dict[str, Any]]


@dataclass
class Branch:
    """A node that is too large to read at once. A child may be one too."""

    pages: list[Page] = field(default_factory=list)


def cut_into_pages(file: IO[str], scratch: IO[bytes]) -> Branch:
    """Checks all of it, and keeps the pages in `scratch`. Raises SourceError."""
    return _Cutter(file, scratch).document()


class _Cutter:
    def __init__(self, file: IO[str], scratch: IO[bytes]) -> None:
        self._file, self._scratch, self._lock = file, scratch, Lock()
        # The part of the file in memory, the place in it, and the line and column at which it starts.
        self._text, self._at = "", 0
        self._line = self._column = 1

    def document(self) -> Branch:
        if self._next() in ("{", "["):
            root = self._branch(1)
        else:
            root = Branch()
            self._plain_value()
        if self._next():
            raise self._broken()
        return root

    def _branch(self, depth: int) -> Branch:
        if depth > MAX_DEPTH + 1:
            raise _too_deep()
        branch, closing, counted = Branch(), "}" if self._next() == "{" else "]", 0
        self._at += 1
        more = self._next() != closing
        while more:
            self._next()
            if taken := self._take_page(branch, closing, counted, depth):
                counted += taken
            else:
                self._take_large(branch, closing, counted, depth)
                counted += 1
            more = self._next() == ","
            self._at += more
        if self._next() != closing:
            raise self._broken()
        self._at += 1
        return branch

    def _take_page(self, branch: Branch, closing: str, counted: int, depth: int) -> int:
        """As many children as lie whole in the text at hand. Gives their number."""
        text, start = self._text[self._at : self._at + PAGE_CHARACTERS], 0
        keys: list[str] = []
        end = 0
        try:
            while True:
                key, at = _key(text, start) if closing == "}" else (str(counted + len(keys)), start)
                at = _decode(text, at)[1]
                comma = _COMMA.match(text, at)
                # Without its comma or bracket, a number may have been cut short.
                if not comma and not text[at:].lstrip().startswith(closing):
                    break
                keys.append(key)
                end = at
                if not comma:
                    break
                start = comma.end()
        except (ValueError, RecursionError):
            pass
        if keys:
            self._keep(branch, keys, ("{" if closing == "}" else "[") + text[:end] + closing, depth)
            self._at += end
        return len(keys)

    def _take_large(self, branch: Branch, closing: str, counted: int, depth: int) -> None:
        key = str(counted)
        if closing == "}":
            try:
                key, self._at = _key(self._text, self._at)
            except ValueError:
                raise self._broken() from None
        if self._next() in ("{", "["):
            child = {key: self._branch(depth + 1)}
            branch.pages.append(Page(key_order(key), key_order(key), child.copy))
        else:
            self._keep(branch, [key], f"{{{json.dumps(key)}:{self._plain_value()}}}", depth)

    def _plain_value(self) -> str:
        """As it is written. A text may hold a whole photo."""
        while True:
            try:
                start, self._at = self._at, _decode(self._text, self._at)[1]
            except ValueError as error:
                held = len(self._text) - self._at
                if not str(error).startswith(("Unterminated", "Invalid \\u")) or not self._read(held):
                    raise self._broken() from None
            else:
                held = self._at - start
                if held <= MAX_VALUE_CHARACTERS:
                    return self._text[start : self._at]
            if held > MAX_VALUE_CHARACTERS:
                limit = f"{MAX_VALUE_CHARACTERS // 10**6} million characters"
                raise SourceError(f"The file has a text of over {limit}; {EXPORT_AGAIN}")

    def _keep(self, branch: Branch, keys: list[str], text: str, depth: int) -> None:
        content = text.encode()
        if _nests_over(content, MAX_DEPTH + 2 - depth):
            raise _too_deep()
        load = partial(self._load, self._scratch.tell(), len(content), keys[0])
        self._scratch.write(content)
        ranks = list(map(key_order, keys))
        branch.pages.append(Page(min(ranks), max(ranks), load))

    def _load(self, offset: int, size: int, first_key: str) -> dict[str, Any]:
        with self._lock:
            self._scratch.seek(offset)
            node = json.loads(self._scratch.read(size))
        if isinstance(node, list):
            return {str(int(first_key) + int(key)): child for key, child in children(node).items()}
        return children(node)

    def _next(self) -> str:
        """The next character that is no space, with enough text at hand after it. Empty at the end."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if len(self._text) - self._at > LOOK_AHEAD or not self._read(2 * LOOK_AHEAD):
                return self._text[self._at : self._at + 1]

    def _read(self, characters: int) -> bool:
        if more := self._file.read(characters):
            self._line, self._column = self._place()
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _place(self) -> tuple[int, int]:
        if lines := self._text.count("\n", 0, self._at):
            return self._line + lines, self._at - self._text.rfind("\n", 0, self._at)
        return self._line, self._column + self._at

    def _broken(self) -> SourceError:
        line, column = self._place()
        return SourceError(f"The file is not whole JSON (see line {line}, column {column}); {EXPORT_AGAIN}")


def _key(text: str, at: int) -> tuple[str, int]:
    """A child's key, and where its value starts."""
    if found := _KEY.match(text, at):
        key = found[1]
        return json.loads(f'"{key}"') if "\\" in key else key, found.end()
    raise ValueError("not a key")


def _nests_over(content: bytes, levels: int) -> bool:
    marks = content.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_AS_BRACES, _NO_STRUCTURE)
    braces = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
    for _ in range(levels):
        braces = braces.replace(b"{}", b"")
    return bool(braces)


def _too_deep() -> SourceError:
    return SourceError(f"The file nests deeper than a database's {MAX_DEPTH} levels; {EXPORT_AGAIN}")
