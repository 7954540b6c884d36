"""Moving a finished pack into staff/print/, where only what regquiz itself wrote may be replaced or removed."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from regquiz.errors import RegquizError
from regquiz.files.writing import explaining_write_errors
from regquiz.store.folder import ExamFolder
from regquiz.store.formats import Format

# Each file that was written, as its name and its digest.
WRITTEN = Format("regquiz-print-pack", 1, list[tuple[str, str]], "Delete it, and print again with --force.")
# Version 0.1 kept no list, but began every file in this way.
_FIRST_RELEASE = b"%PDF-1.7\n%\x80\x80\x80\x80\n"


def print_folder(folder: ExamFolder) -> Path:
    return folder.staff / "print"


def check_replaceable(folder: ExamFolder, names: Iterable[str]) -> None:
    """Raises RegquizError if a file with one of these names is someone else's work."""
    written = _written(folder)
    for path in (print_folder(folder) / name for name in names):
        with explaining_write_errors(path):
            if path.exists() and _identity(path) not in written and not _from_first_release(path):
                raise RegquizError(
                    f"{path} is not a file that `print` wrote, or has been edited since, and was left as it is."
                    " Move it, or give --force to replace it."
                )


def publish(folder: ExamFolder, scratch: Path, names: Sequence[str]) -> None:
    """Move the named files in from `scratch`, and remove the rest of the earlier pack."""
    target = print_folder(folder)
    with explaining_write_errors(target):
        old, new = _written(folder), {_identity(scratch / name) for name in names}
        WRITTEN.write(_list_file(folder), sorted(old | new))  # first, in case the rest is interrupted
        target.mkdir(exist_ok=True)
        # A file left from before a change of rooms would print some students twice.
        for name in {name for name, _ in old}.difference(names):
            if (target / name).is_file() and _identity(target / name) in old:
                (target / name).unlink()
        for name in names:
            (scratch / name).replace(target / name)
        WRITTEN.write(_list_file(folder), sorted(new))


def _list_file(folder: ExamFolder) -> Path:
    return folder.staff / "print-pack.json"


def _written(folder: ExamFolder) -> set[tuple[str, str]]:
    return set(WRITTEN.read(_list_file(folder))) if _list_file(folder).exists() else set()


def _identity(path: Path) -> tuple[str, str]:
    with path.open("rb") as stream:
        return path.name, hashlib.file_digest(stream, "sha256").hexdigest()


def _from_first_release(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(_FIRST_RELEASE)) == _FIRST_RELEASE
