"""A live Realtime Database and its Storage bucket, read through firebase-admin. Nothing here writes."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import quote
from uuid import uuid4

import firebase_admin
import requests
from firebase_admin import db, exceptions
from google.auth.credentials import AnonymousCredentials
from google.auth.exceptions import GoogleAuthError, RefreshError, TransportError

from data_sources.keys import children
from data_sources.source import MAX_PHOTO_BYTES, PathError, PhotoUnavailableError, SourceError, TooLargeError

TIMEOUT_SECONDS = 10
# Parsed, JSON takes over ten times its size in memory.
MAX_REPLY_BYTES = 30_000_000

# The client sends its access token to whatever host it is given.
_HOSTED = re.compile(
    r"(https://[a-z0-9-]+\.(?:firebaseio\.com|[a-z0-9-]+\.firebasedatabase\.app))(?:[/?].*)?", re.I
)
_EMULATOR = re.compile(r"(http://(?:127\.0\.0\.1|localhost|\[::1\]):\d{1,5})/?(\?ns=[\w-]+)")
_BUCKET = re.compile(r"(?:gs://)?([a-z0-9][a-z0-9._-]*[a-z0-9])/?")

UNREACHABLE = "Firebase is not answering; check this machine's internet connection."
REFUSED = (
    "Firebase refused access; connect with a current service account key of this project, "
    "which is --credentials on the command line."
)
KEY_REFUSED = (
    "Google refused access with this key; check this machine's clock, and if that is right connect with "
    "a current service account key, which is --credentials on the command line."
)
UNTRUSTED = (
    "No secure connection to Firebase can be made; check this machine's clock, "
    "and whether this network needs a sign-in."
)
NOT_FOUND = "Firebase has no database at that address; copy it, region included, from the Firebase console."
OVER_QUOTA = "Firebase has locked the database or its quota is used up; see Usage in the Firebase console."
STORAGE_REFUSED = (
    "Cloud Storage refused access, as it does on Firebase's free plan; upgrade the project and use its key, "
    "or read the frames from a folder with `leafwatch connect --photos`."
)


def database_url(url: str) -> str:
    """The address in its plain form. Raises SourceError for anything but Firebase or a local emulator."""
    if hosted := _HOSTED.fullmatch(url.strip()):
        return hosted[1].lower()
    if emulator := _EMULATOR.fullmatch(url.strip()):
        return emulator[1] + emulator[2]
    raise SourceError(
        "That is not a Realtime Database address; copy the one above the data in the Firebase console, "
        "such as https://NAME.firebaseio.com or https://NAME.REGION.firebasedatabase.app."
    )


def database_name(url: str) -> str:
    """A short name that can also be a file's, from an address in its plain form."""
    if emulator := _EMULATOR.fullmatch(url):
        return f"{emulator[2].removeprefix('?ns=')}-{emulator[1].rpartition(':')[2]}"
    return url.removeprefix("https://").partition(".")[0].removesuffix("-default-rtdb")


def bucket_name(bucket: str) -> str:
    if found := _BUCKET.fullmatch(bucket.strip()):
        return found[1]
    raise SourceError(
        "That is not a bucket's name; copy the one under Storage, such as NAME.firebasestorage.app."
    )


@contextmanager
def firebase_app(url: str, key: Any | None) -> Iterator[Any]:
    """An app with a name of its own, so that any number can come and go in one process."""
    options = {"databaseURL": database_url(url), "httpTimeout": TIMEOUT_SECONDS}
    # An emulator checks no key, and using one would ask Google for a token.
    if key is None or _EMULATOR.fullmatch(url.strip()):
        # Given no credential or project, the client would go looking for this machine's own.
        key, options["projectId"] = AnonymousCredentials(), "public"  # type: ignore[no-untyped-call]
    app = firebase_admin.initialize_app(key, options, name=f"leafwatch-{uuid4()}")
    try:
        yield app
    finally:
        firebase_admin.delete_app(app)


class FirebaseTree:
    def __init__(self, app: Any) -> None:
        self.replied_at: int | None = None
        self._app = app
        # The client shows no headers, and reads a reply of any size.
        db.reference(app=app)._client.session.hooks["response"].append(self._inspect)

    def get(self, path: str) -> Any:
        return self._read(path, lambda node: node.get())

    def first(self, path: str, count: int, start_at: str | None = None) -> dict[str, Any]:
        return children(self._read(path, lambda node: _between(node, start_at).limit_to_first(count).get()))

    def last(self, path: str, count: int, end_at: str | None, start_at: str | None = None) -> dict[str, Any]:
        return children(
            self._read(path, lambda node: _between(node, start_at, end_at).limit_to_last(count).get())
        )

    def outline(self, path: str) -> Any:
        node = self._read(path, lambda node: node.get(shallow=True))
        return children(node) if isinstance(node, list) else node

    def _read(self, path: str, ask: Callable[[Any], Any]) -> Any:
        try:
            # The client escapes neither a path nor a query's values.
            return ask(db.reference(quote(f"/{path}"), app=self._app))
        except (exceptions.FirebaseError, GoogleAuthError, ValueError, RecursionError) as error:
            raise _failure(error, path) from None

    def _inspect(self, reply: requests.Response, **_: Any) -> None:
        """Sees the headers, before the body is downloaded."""
        if int(reply.headers.get("Content-Length", 0)) > MAX_REPLY_BYTES:
            reply.close()
            raise ValueError("The reply is too large.")
        self.replied_at = None
        with suppress(ValueError):
            self.replied_at = int(parsedate_to_datetime(reply.headers.get("Date", "")).timestamp())


def _failure(error: Exception, path: str) -> SourceError:
    status = getattr(getattr(error, "http_response", None), "status_code", None)
    unparsed = isinstance(error, ValueError | RecursionError)
    if status in (400, 413) or (unparsed and not isinstance(error, requests.JSONDecodeError)):
        return TooLargeError(
            f"What is at /{path} is too large or too odd to read; trim it in the Firebase console, "
            "or leave it out of the mapping."
        )
    # Rules can open one path and close the next.
    return (PathError if status in (401, 403) else SourceError)(explain(error))


def _between(node: Any, low: str | None, high: str | None = None) -> Any:
    query = node.order_by_key()
    if low is not None:
        query = query.start_at(quote(low))
    return query if high is None else query.end_at(quote(high))


class BucketPhotos:
    def __init__(self, app: Any, bucket: str) -> None:
        from firebase_admin import storage

        self._bucket = storage.bucket(bucket_name(bucket), app=app)

    def fetch(self, name: str) -> bytes:
        from google.api_core.exceptions import BadRequest, GoogleAPIError, NotFound
        from google.cloud.storage.exceptions import DataCorruption, InvalidResponse

        if not name.strip("."):
            # In an address these would name the bucket itself.
            raise PhotoUnavailableError(self._absent())
        try:
            blob = self._bucket.get_blob(name, timeout=TIMEOUT_SECONDS, retry=None)
            if blob is None or blob.size is None:
                raise PhotoUnavailableError(self._absent())
            if blob.size > MAX_PHOTO_BYTES:
                raise PhotoUnavailableError(f"The photo is over {MAX_PHOTO_BYTES // 10**6} MB.")
            # A blob that has been looked up downloads from a link in the reply; a fresh one does not.
            return bytes(self._bucket.blob(name).download_as_bytes(timeout=TIMEOUT_SECONDS, retry=None))
        except (NotFound, BadRequest, DataCorruption, ValueError):
            raise PhotoUnavailableError(self._absent()) from None
        except RefreshError:
            raise SourceError(KEY_REFUSED) from None
        except (GoogleAPIError, GoogleAuthError, InvalidResponse, OSError) as error:
            if getattr(error, "code", None) in (401, 402, 403):
                raise SourceError(STORAGE_REFUSED) from None
            raise SourceError(
                "Cloud Storage is not answering; check this machine's internet connection."
            ) from None

    def _absent(self) -> str:
        return f"The photo is not in the bucket {self._bucket.name}; if none ever is, check that name."


def _wrong_region(error: Any) -> str | None:
    try:
        found = _HOSTED.fullmatch(error.http_response.json()["correctUrl"])
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    return f"The database is in another region; use the address {found[1]}" if found else None


def explain(error: Exception) -> str:
    """In our own words: the library's can hold addresses, tokens and whole pages of HTML."""
    match error:
        case exceptions.FirebaseError(cause=requests.exceptions.SSLError()):
            return UNTRUSTED
        case TransportError() if isinstance(error.__cause__, requests.exceptions.SSLError):
            return UNTRUSTED
        case RefreshError():
            # A token is signed with the time, so a wrong clock looks like a revoked key.
            return KEY_REFUSED
        case exceptions.UnavailableError() | exceptions.DeadlineExceededError() | TransportError():
            return UNREACHABLE
        case exceptions.UnauthenticatedError() | exceptions.PermissionDeniedError() | GoogleAuthError():
            return REFUSED
        case exceptions.NotFoundError():
            return _wrong_region(error) or NOT_FOUND
        case exceptions.FirebaseError() if error.http_response is None:
            return UNREACHABLE
        case exceptions.FirebaseError() if error.http_response.status_code in (402, 423, 429):
            return OVER_QUOTA
        case exceptions.FirebaseError():
            return (
                f"Firebase failed with error {error.http_response.status_code}; try again in a few minutes."
            )
    return "The reply was not a database's; check the address, and whether this network needs a sign-in."
