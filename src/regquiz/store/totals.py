"""Each student's total from the latest grading, for gradebooks and for saying what a regrade changed."""

from fractions import Fraction
from typing import Literal

from regquiz.frozen import Frozen
from regquiz.model.exam import Student
from regquiz.store.folder import ExamFolder
from regquiz.store.formats import Format, checksum

Status = Literal["marked", "provisional", "absent"]


class Total(Frozen, frozen=True):
    """An absent student has no marks, which is not the same as zero."""

    student: Student
    status: Status
    marks: Fraction | None
    out_of: Fraction


class Totals(Frozen, frozen=True):
    students: tuple[Total, ...] = ()
    review: str = ""  # the review sheet's checksum at the time

    def is_current(self, folder: ExamFolder) -> bool:
        return self.review == _review_checksum(folder)


_TOTALS = Format("regquiz-totals", 1, Totals, "Delete it and run `regquiz grade` again.")


def _review_checksum(folder: ExamFolder) -> str:
    return checksum(folder.review_file.read_bytes()) if folder.review_file.exists() else ""


def read_totals(folder: ExamFolder) -> Totals:
    """Empty if the exam has not been graded."""
    path = folder.staff / "totals.json"
    return _TOTALS.read(path) if path.exists() else Totals()


def write_totals(folder: ExamFolder, totals: list[Total]) -> None:
    _TOTALS.write(folder.staff / "totals.json", Totals(tuple(totals), _review_checksum(folder)))
