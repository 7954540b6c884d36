"""Each student's last result, so that only those whose entries have changed are marked again.

It is never needed: whatever cannot be vouched for by its digest is worked out afresh.
"""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

import regquiz
from regquiz.files.writing import write_atomic
from regquiz.grading.answers import StudentFile
from regquiz.grading.deadlines import timing
from regquiz.model import codec
from regquiz.model.exam import Exam
from regquiz.reports.tables import Tabulated
from regquiz.resources import TEMPLATES
from regquiz.store.folder import ExamFolder

Stamp = tuple[int, int]  # a file's size, and when it was last changed


class Cached(msgspec.Struct, frozen=True, array_like=True):
    digest: bytes
    tabulated: Tabulated
    pages: dict[str, Stamp]  # the feedback written from it, by name


class ResultCache:
    def __init__(self, folder: ExamFolder, exam: Exam) -> None:
        self._path, self._exam = folder.staff / ".cache", exam
        # An upgrade, or an edit to a template, may change any mark or page.
        folders = [Path(regquiz.__file__).parent, TEMPLATES, *map(Path, exam.templates)]
        files = sorted(path for each in folders for path in each.rglob("*.*") if path.suffix != ".pyc")
        self._program = hashlib.sha256(codec.encode([exam.settings, [(str(path), stamp(path)) for path in files]]))
        self.students: dict[str, Cached] = {}
        with suppress(OSError, msgspec.DecodeError, ValueError):
            self._packed = codec.unpack(self._path.read_bytes(), dict[str, msgspec.Raw])
            self.students = {student_id: codec.unpack(raw, Cached) for student_id, raw in self._packed.items()}

    def digest(self, file: StudentFile, now: float) -> bytes:
        is_sitting = timing(file.entries, file.seat).stage(now) == "sitting"
        digest = self._program.copy()
        digest.update(codec.encode([file, self._exam.checksums[file.seat.paper], is_sitting]))
        return digest.digest()

    def keep(self, students: Iterable[tuple[str, Cached]]) -> None:
        """Those that have not changed are written back as they were read."""
        kept = {name: self._packed[name] if each == self.students.get(name) else each for name, each in students}
        write_atomic(self._path, codec.pack(kept))


def stamp(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
