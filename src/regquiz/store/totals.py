"""Each student's total from the latest grading, for gradebooks and for saying what a regrade changed."""

from fractions import Fraction
from typing import Literal

from regquiz.frozen.exam import Student
from regquiz.frozen.keys import Frozen
from regquiz.store.folder import ExamFolder
from regquiz.store.formats import Format

Status = Literal["marked", "provisional", "absent"]


class Total(Frozen, frozen=True):
    """An absent student has no marks, which is not the same as zero."""

    student: Student
    status: Status
    marks: Fraction | None
    out_of: Fraction


_TOTALS = Format("regquiz-totals", 1, list[Total], "Delete it and run `regquiz grade` again.")


def read_totals(folder: ExamFolder) -> list[Total]:
    """Empty if the exam has not been graded."""
    path = folder.staff / "totals.json"
    return _TOTALS.read(path) if path.exists() else []


def write_totals(folder: ExamFolder, totals: list[Total]) -> None:
    _TOTALS.write(folder.staff / "totals.json", totals)
