"""Each student's last result, so that only those whose entries have changed are marked again.

It is never needed: whatever cannot be vouched for by its digest is worked out afresh.
"""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

import regquiz
from regquiz.files.writing import write_atomic
from regquiz.model import codec
from regquiz.model.exam import Exam, Seat
from regquiz.reports.tables import Tabulated
from regquiz.resources import TEMPLATES
from regquiz.store.folder import ExamFolder

Stamp = tuple[int, int]  # a file's size, and when it was last changed


class Cached(msgspec.Struct, frozen=True, array_like=True):
    digest: bytes  # of all that the result was worked out from
    tabulated: Tabulated
    pages: dict[str, Stamp | None]  # the feedback written from it, by name


class ResultCache:
    def __init__(self, folder: ExamFolder, exam: Exam) -> None:
        self._path, self._exam = folder.staff / ".cache", exam
        # An upgrade, or an edit to a template, may change any mark or page.
        folders = [Path(regquiz.__file__).parent, TEMPLATES, *map(Path, exam.templates)]
        files = (path for each in folders for path in each.rglob("*.*") if path.suffix != ".pyc")
        stamps = sorted((str(path), stamp(path)) for path in files)
        self._program = hashlib.sha256(codec.encode([exam.settings, stamps])).digest()
        self._packed: dict[str, msgspec.Raw] = {}
        self._found: dict[str, Cached] = {}
        with suppress(OSError, msgspec.DecodeError):
            self._packed = codec.unpack(self._path.read_bytes(), dict[str, msgspec.Raw])

    def digest(self, seat: Seat, file_digest: bytes) -> bytes:
        return hashlib.sha256(self._program + self._exam.checksums[seat.paper].encode() + file_digest).digest()

    def find(self, student_id: str, digest: bytes) -> Cached | None:
        """The student's last result, if it still stands."""
        try:
            cached = codec.unpack(self._packed[student_id], Cached)
        except (KeyError, msgspec.DecodeError, ValueError):
            return None
        # One who was sitting may have run out of time since, with no entry to show it.
        if cached.digest != digest or any(each.kind == "sitting" for each in cached.tabulated.result.notices):
            return None
        self._found[student_id] = cached
        return cached

    def keep(self, students: Mapping[str, Cached]) -> None:
        """Those that `find` gave are written back as they were read, which saves packing them again."""
        kept = {name: self._packed[name] if each is self._found.get(name) else each for name, each in students.items()}
        write_atomic(self._path, codec.pack(kept))


def stamp(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
