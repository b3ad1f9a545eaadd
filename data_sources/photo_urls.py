"""Finds the object that a Cloud Storage link names. The link itself is never requested."""

import re
from typing import Any, NamedTuple
from urllib.parse import unquote

MAX_URL_LENGTH = 4000
_BUCKET = r"(?P<bucket>[a-z0-9._-]+)"
_STORAGE_URI = re.compile(rf"gs://{_BUCKET}/(?P<name>.+)")
_LINKS = [
    re.compile(rf"https://{form}(?P<name>[^?#]+)([?#].*)?")
    for form in (
        rf"firebasestorage\.googleapis\.com/v0/b/{_BUCKET}/o/",
        rf"storage\.googleapis\.com/{_BUCKET}/",
        rf"storage\.cloud\.google\.com/{_BUCKET}/",
        rf"{_BUCKET}\.storage\.googleapis\.com/",
    )
]


class StoredObject(NamedTuple):
    bucket: str
    name: str


def parse_photo_url(url: Any) -> StoredObject | None:
    if not isinstance(url, str) or len(url) > MAX_URL_LENGTH:
        return None
    if found := _STORAGE_URI.fullmatch(url):
        return StoredObject(found["bucket"], found["name"])
    for link in _LINKS:
        if found := link.fullmatch(url):
            return StoredObject(found["bucket"], unquote(found["name"]))
    return None
