"""Bytes and text from files that users supply."""

import codecs
import math
from pathlib import Path

from regquiz.errors import RegquizError

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 100 * MEGABYTE

# In order of trust. Left to choose among all code pages, a detector misreads a short list of accented names.
_UNICODE = ["utf_32", "utf_16", "utf_8"]
ASSUMED_ENCODING = "Windows-1252"


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.is_dir():
            raise RegquizError(f"{path} is a folder. Name a file in it.")
        size = path.stat().st_size
        check_size(size, str(path), limit)
        with path.open("rb") as stream:
            data = stream.read((size or limit) + 1)  # A pipe gives its size as 0, so it is read up to the limit.
    except OSError as error:
        raise RegquizError(f"Cannot read {path}: {error.strerror}. Check the name and its permissions.") from error
    check_size(len(data), str(path), limit)
    return data


def check_size(size: int, name: str, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise RegquizError(f"{name} is over the limit of {limit // MEGABYTE} MB. Split it, or check that it is right.")


def decode(data: bytes, name: str) -> str:
    return decode_as(data, name, ASSUMED_ENCODING)[0]


def decode_as(data: bytes, name: str, encoding: str) -> tuple[str, bool]:
    """The text, and whether it is Unicode. `encoding` is used only if it is not."""
    from charset_normalizer import from_bytes

    tried = [*_UNICODE, standard_name(encoding)]
    # No threshold: mathematics typed by students looks like noise to a detector tuned for prose.
    readings = from_bytes(data, cp_isolation=tried, threshold=math.inf, preemptive_behaviour=False)
    best = min(readings, key=lambda reading: tried.index(reading.encoding), default=None)
    if best is None or "\0" in str(best)[:20] or str(best).startswith("%PDF"):
        raise RegquizError(
            f"{name} is not text in Unicode or in {encoding}. Save it as CSV UTF-8 or as XLSX, or name the encoding of"
            " a roster or of responses with --encoding."
        )
    return str(best), best.encoding in _UNICODE


def standard_name(encoding: str) -> str:
    from charset_normalizer.utils import iana_name

    try:
        return iana_name(codecs.lookup(encoding).name)
    except (LookupError, ValueError):
        raise RegquizError(
            f"{encoding[:40]!r} is not an encoding that regquiz knows. Use a name such as windows-1250 or shift_jis."
        ) from None
