"""Each student's total as it was last reported, for saying what a regrade changed."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

import msgspec

from regquiz.frozen import Frozen
from regquiz.model.exam import Student
from regquiz.store.folder import ExamFolder
from regquiz.store.formats import Format

Status = Literal["marked", "provisional", "absent", "trial"]


class Total(Frozen, frozen=True, omit_defaults=False):
    """An absent student has no marks, which is not the same as zero. Any `penalty` has been taken off `marks`."""

    student: Student
    status: Status
    marks: Fraction | None
    out_of: Fraction
    penalty: Fraction = Fraction(0)
    penalty_reason: str = ""

    @property
    def raw(self) -> Fraction | None:
        """The marks before any penalty."""
        return None if self.marks is None else self.marks + self.penalty


class _Totals(msgspec.Struct, frozen=True):
    students: Sequence[Total] = ()


_TOTALS = Format("regquiz-totals", 2, _Totals, "Delete it and run `regquiz grade` again.")


def read_totals(folder: ExamFolder) -> Sequence[Total]:
    """Empty if the exam has not been graded."""
    path = folder.staff / "totals.json"
    return _TOTALS.read(path).students if path.exists() else ()


def write_totals(folder: ExamFolder, totals: Sequence[Total]) -> None:
    _TOTALS.write(folder.staff / "totals.json", _Totals(totals))
