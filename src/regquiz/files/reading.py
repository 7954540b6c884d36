"""Bytes and text from files that users supply."""

import math
from pathlib import Path

from regquiz.errors import RegquizError

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 100 * MEGABYTE

# In order of trust. Left to choose among all code pages, a detector misreads a short list of accented names.
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.is_dir():
            raise RegquizError(f"{path} is a folder. Name a file in it.")
        size = path.stat().st_size
        check_size(size, str(path), limit)
        with path.open("rb") as stream:
            data = stream.read((size or limit) + 1)  # A pipe has no size until it is read.
    except OSError as error:
        raise RegquizError(f"Cannot read {path}: {error.strerror}. Check the name and its permissions.") from error
    check_size(len(data), str(path), limit)
    return data


def check_size(size: int, name: str, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise RegquizError(f"{name} is over the limit of {limit // MEGABYTE} MB. Split it, or check that it is right.")


def decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # No threshold: mathematics typed by students looks like noise to a detector tuned for prose.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    text = str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding))) if readings else "\0"
    if "\0" in text[:20] or text.startswith("%PDF"):
        raise RegquizError(f"{name} is not text in an encoding that regquiz reads. Save it as CSV UTF-8 or as XLSX.")
    return text
