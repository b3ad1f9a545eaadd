"""When a photo says that it was taken: in its EXIF, or else in its name."""

import io
import re
from pathlib import Path, PurePath

from PIL import ExifTags, Image

_EXIF_TIME = re.compile(r"(20[1-9]\d)[:-](\d\d)[:-](\d\d)[ T](\d\d:\d\d(?::\d\d)?).*", re.DOTALL)
_EXIF_OFFSET = re.compile(r"[-+]\d\d:\d\d")
_NAMED = re.compile(
    r"(?<!\d)(?:(?P<year_first>20\d\d(?P<mark>[-_.]?)[01]\d(?P=mark)[0-3]\d)"
    r"|(?P<year_last>\d\d?[-_.]\d\d?[-_.]20\d\d))"
    r"(?:(?: at |[-_ T]*)(?P<hour>[01]\d|2[0-3]|\d(?=\D))[-_.:h]?(?P<minute>[0-5]\d)"
    r"(?:[-_.:m]?(?P<second>[0-5]\d)(?:\d{3})?)?\s?(?P<half>[AP]M\b)?)?(?!\d)",
    re.IGNORECASE,
)
_EPOCH = re.compile(r"(?<!\d)1\d{9}(\d{3})?(?!\d)")


def written_time(name: str, photo: Path | bytes) -> str:
    """As text for `date_rows`, and empty if there is none. The file's own date is only when it was copied."""
    return _from_exif(photo) or _from_name(PurePath(name).stem)


def _from_exif(photo: Path | bytes) -> str:
    try:
        with Image.open(io.BytesIO(photo) if isinstance(photo, bytes) else photo) as opened:
            tags = opened.getexif().get_ifd(ExifTags.IFD.Exif)
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, Image.DecompressionBombError):
        return ""
    taken = _EXIF_TIME.fullmatch(str(tags.get(ExifTags.Base.DateTimeOriginal)))
    offset = _EXIF_OFFSET.match(str(tags.get(ExifTags.Base.OffsetTimeOriginal)))
    return "{}-{}-{} {}".format(*taken.groups()) + (offset[0] if offset else "") if taken else ""


def _from_name(stem: str) -> str:
    if found := _NAMED.search(stem):
        day = (found["year_first"] or found["year_last"]).replace("_", "-")
        if not found["hour"]:
            # Midday keeps it on its day in any nearby zone.
            return f"{day} 12:00"
        return f"{day} {found['hour']}:{found['minute']}:{found['second'] or '00'} {found['half'] or ''}"
    epoch = _EPOCH.search(stem)
    return epoch[0] if epoch else ""
