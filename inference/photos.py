"""Turns a file as a camera or phone saved it into an upright RGB picture of bounded size."""

import io
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

pillow_heif.register_heif_opener()

PhotoSource = str | os.PathLike[str] | bytes | Image.Image

FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "BMP", "TIFF")
PHOTO_SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".bmp", ".tif", ".tiff")
WORKING_SIZE = 1280
MAX_MEGAPIXELS = 80
MAX_MEGABYTES = 200
BEHIND_TRANSPARENCY = (128, 128, 128)  # neither green nor brown, so it adds to no share
TOO_MANY_PIXELS = f"The photo has over {MAX_MEGAPIXELS} megapixels; save a smaller copy."


class UnreadablePhotoError(ValueError):
    """The message is one sentence for the user."""


def open_photo(source: PhotoSource) -> Image.Image:
    """Decode by content, never by name. Opening the result again changes nothing."""
    try:
        if isinstance(source, JpegImageFile) and source.tile and source.fp:
            # Not yet decoded. Read as a file it gets its file's answer, and the caller's picture stays whole.
            source.fp.seek(0)
            source = source.fp.read()
        if isinstance(source, Image.Image):
            return _normalise(source)
        size = len(source) if isinstance(source, bytes) else Path(source).stat().st_size
        if size == 0:
            raise UnreadablePhotoError("The file is empty; save or send the photo again.")
        if size > MAX_MEGABYTES * 1e6:
            raise UnreadablePhotoError(f"The file is over {MAX_MEGABYTES} MB; save a smaller copy.")
        with Image.open(
            io.BytesIO(source) if isinstance(source, bytes) else source, formats=FORMATS
        ) as photo:
            if photo.width * photo.height > MAX_MEGAPIXELS * 1e6:
                raise UnreadablePhotoError(TOO_MANY_PIXELS)
            photo.draft(None, _draft_size(photo.size))
            return _normalise(photo)
    except UnreadablePhotoError:
        raise
    except Image.DecompressionBombError as error:
        raise UnreadablePhotoError(TOO_MANY_PIXELS) from error
    except UnidentifiedImageError as error:
        raise UnreadablePhotoError("The file is not a JPEG, PNG, WebP, HEIC, BMP or TIFF photo.") from error
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise UnreadablePhotoError(
            f"The file cannot be opened ({error.strerror}); check its path."
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise UnreadablePhotoError("The photo is damaged or cut short; save or send it again.") from error


def _draft_size(size: tuple[int, int]) -> tuple[int, int]:
    """The size halved until it fits. JPEG decodes straight to these sizes, which saves most of its cost."""
    halvings = next(n for n in range(32) if max(size) <= WORKING_SIZE << n)
    return max(1, size[0] >> halvings), max(1, size[1] >> halvings)


def _normalise(photo: Image.Image) -> Image.Image:
    """Shrinks before it turns, so that a large photo is not copied at full size."""
    if photo.mode.startswith("I"):
        wide = ImageOps.exif_transpose(photo)
        photo = Image.fromarray((np.asarray(wide) >> 8).clip(0, 255).astype(np.uint8))
    mode = "RGBA" if photo.has_transparency_data else "RGB"
    if photo.mode != mode:
        photo = photo.convert(mode)
    while max(photo.size) > WORKING_SIZE:
        photo = photo.reduce(2)
    upright = ImageOps.exif_transpose(photo)
    if mode == "RGBA":
        ground = Image.new(mode, upright.size, BEHIND_TRANSPARENCY)
        upright = Image.alpha_composite(ground, upright).convert("RGB")
    upright.info = {}
    return upright


def find_photos(folder: Path) -> Iterator[Path]:
    """Photos below `folder` in name order, without the hidden files that computers leave beside them."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX", "@eaDir")))
        for name in sorted(files):
            if not name.startswith(".") and name.lower().endswith(PHOTO_SUFFIXES):
                yield Path(parent, name)
