"""Where everything is in an exam's folder, and reading its frozen key."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from regquiz.errors import RegquizError
from regquiz.files.names import safe_name
from regquiz.files.reading import read_bytes
from regquiz.files.writing import folder_lock
from regquiz.model import codec
from regquiz.model.exam import Copy, Exam, Seat
from regquiz.model.paper import Paper
from regquiz.store.formats import Format, checksum

_DEEPEST = 3  # levels of folders in which exams are looked for
_RESTORE = "Restore it from a backup, or build into a new folder with the seed in staff/secret.txt."
# Its version covers the papers too, since each is tied to this file by its checksum.
KEY = Format("regquiz-key", 2, Exam, _RESTORE)


@dataclass(frozen=True)
class ExamFolder:
    root: Path

    @property
    def students(self) -> Path:
        return self.root / "students"

    @property
    def staff(self) -> Path:
        return self.root / "staff"

    @property
    def results(self) -> Path:
        return self.root / "results"

    @property
    def layouts(self) -> Path:
        return self.staff / "layouts"

    @property
    def key_file(self) -> Path:
        return self.staff / "key.json"

    @property
    def secret_file(self) -> Path:
        return self.staff / "secret.txt"

    @property
    def ledger_file(self) -> Path:
        return self.staff / "ledger.sqlite"

    @property
    def answers_file(self) -> Path:
        return self.staff / "answers.csv"

    @property
    def responses_file(self) -> Path:
        return self.staff / "responses.csv"

    @property
    def review_file(self) -> Path:
        return self.staff / "review.csv"

    @property
    def changes_file(self) -> Path:
        return self.staff / "changes.csv"

    def paper_file(self, paper: str) -> Path:
        return self.staff / "keys" / f"{safe_name(paper)}.json"

    def student_folder(self, student_id: str) -> Path:
        return self.students / safe_name(student_id)

    def solutions_file(self, student_id: str, suffix: str) -> Path:
        return self.staff / "solutions" / f"{safe_name(student_id)}{suffix}"

    def require_built(self) -> None:
        if not self.key_file.is_file():
            raise RegquizError(
                f"{self.key_file} is missing, so this is not a built exam. Give the folder from `build`."
            )

    def read_exam(self) -> Exam:
        self.require_built()
        return KEY.read(self.key_file)

    @contextmanager
    def locked(self) -> Iterator[Exam]:
        """The exam, with other commands kept out of its folder."""
        self.require_built()  # first, since the lock would create a mistyped folder
        with folder_lock(self.root):
            yield self.read_exam()

    def read_paper(self, exam: Exam, paper: str) -> Paper:
        path = self.paper_file(paper)
        data = read_bytes(path) if path.is_file() else b""
        if checksum(data) != exam.checksums[paper]:
            raise RegquizError(f"{path} is damaged or missing: it is not the key that was built. {_RESTORE}")
        return codec.decode(data, Paper)

    def read_copy(self, exam: Exam, seat: Seat) -> Copy:
        return Copy(exam.settings, seat, self.read_paper(exam, seat.paper))


def exam_folders(folder: Path, depth: int = _DEEPEST) -> Iterator[Path]:
    """The built exams in or under a folder."""
    with suppress(OSError):  # a folder that may not be read, or that has just been removed
        is_exam = ExamFolder(folder).key_file.is_file()
        if is_exam:
            yield folder
        if depth:
            passed_over = ("students", "staff", "results") if is_exam else ()
            with os.scandir(folder) as entries:
                names = sorted(each.name for each in entries if each.is_dir() and not each.name.startswith("."))
            for name in names:
                if name not in passed_over:
                    yield from exam_folders(folder / name, depth - 1)
