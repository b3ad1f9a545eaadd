"""The only code that writes to Firebase. Each write names its own place, so repeating it changes nothing."""

from typing import Any

from firebase_admin import db, exceptions
from google.auth.exceptions import GoogleAuthError

from data_sources.firebase import bucket_name, explain
from data_sources.source import SourceError

UPLOAD_SECONDS = 60
WRITE_REFUSED = (
    "Firebase refused the write; give --credentials with a current service account key of this project."
)


class FirebaseWriter:
    """Raises SourceError."""

    def __init__(self, app: Any, bucket: str | None) -> None:
        self._app = app
        self.bucket = bucket_name(bucket) if bucket else None

    def write(self, values: dict[str, Any]) -> None:
        """Sets these paths, all or none."""
        try:
            db.reference(app=self._app).update(values)
        except (exceptions.UnauthenticatedError, exceptions.PermissionDeniedError):
            raise SourceError(WRITE_REFUSED) from None
        except (exceptions.FirebaseError, GoogleAuthError, ValueError) as error:
            raise SourceError(explain(error)) from None

    def upload(self, name: str, jpeg: bytes) -> None:
        from firebase_admin import storage
        from google.api_core.exceptions import GoogleAPIError
        from google.cloud.storage.exceptions import DataCorruption, InvalidResponse

        try:
            blob = storage.bucket(self.bucket, app=self._app).blob(name)
            blob.upload_from_string(jpeg, "image/jpeg", timeout=UPLOAD_SECONDS, retry=None)
        except (
            GoogleAPIError,
            GoogleAuthError,
            DataCorruption,
            InvalidResponse,
            OSError,
            ValueError,
        ) as error:
            if getattr(error, "code", None) in (401, 402, 403, 404):
                raise SourceError(
                    f"Cloud Storage refused the photos, as it does on Firebase's free plan; check that the "
                    f"bucket {self.bucket} exists, or send the figures alone with --no-photos."
                ) from None
            raise SourceError("Cloud Storage is not answering; check the internet connection.") from None
