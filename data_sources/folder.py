"""Camera frames in a local folder, such as the one on the rig's Pi."""

from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from data_sources.source import MAX_PHOTO_BYTES, PhotoUnavailableError, SourceError


@dataclass(frozen=True)
class FolderPhotos:
    folder: Path

    def fetch(self, name: str) -> bytes:
        if not self.folder.is_dir():
            raise SourceError(
                f"The photo folder {self.folder} is not there; mount it, or name another with "
                "`leafwatch connect --photos`."
            )
        # The name comes from the database, so keep only its last part, whichever slash it uses.
        path = self.folder / PureWindowsPath(name).name
        try:
            if not path.is_file():
                raise PhotoUnavailableError("The photo is not in the photo folder.")
            if path.stat().st_size > MAX_PHOTO_BYTES:
                raise PhotoUnavailableError(f"The photo is over {MAX_PHOTO_BYTES // 10**6} MB.")
            return path.read_bytes()
        except OSError as error:
            raise PhotoUnavailableError(f"The photo cannot be opened ({error.strerror}).") from error
