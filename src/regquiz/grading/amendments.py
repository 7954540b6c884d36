"""Changes to the marking of a built exam, each with its reason. They are kept through every regrade."""

from fractions import Fraction
from typing import Literal

from regquiz.decimals import marks_text, to_text
from regquiz.frozen import Frozen
from regquiz.kinds import Tolerance
from regquiz.model.exam import Seat
from regquiz.store.folder import ExamFolder
from regquiz.store.formats import Format

Action = Literal["drop", "credit", "accept", "widen", "override"]


class Amendment(Frozen, frozen=True):
    """`part` is a part's id, or a question's label for all of its parts."""

    action: Action
    part: str
    reason: str
    by: str = ""
    when: str = ""
    version: str = ""
    student: str = ""
    answer: str = ""  # accept: this, as a student would type it
    mistake: str = ""  # accept: whatever this named mistake gives on each paper
    option: str = ""  # accept: either response to the option or item with these words
    tolerance: Tolerance = Tolerance()
    marks: Fraction = Fraction(0)
    withdrawn: str = ""  # why, if it no longer applies

    def covers(self, seat: Seat) -> bool:
        return not self.withdrawn and self.version in ("", seat.version) and self.student in ("", seat.student.id)

    def concerns(self, part_id: str) -> bool:
        return self.part in (part_id, part_id.partition(".")[0])

    def effect(self) -> str:
        margins = [to_text(self.tolerance.absolute), f"{to_text(100 * self.tolerance.relative)}%"]
        also = self.answer or (f"the mistake {self.mistake}" if self.mistake else f"either view of “{self.option}”")
        return {
            "drop": "Dropped from the exam",
            "credit": "Full marks for everyone",
            "accept": f"Also accepted: {also}",
            "widen": f"Tolerance widened to {' or '.join(each for each in margins if each not in ('0', '0%'))}",
            "override": f"Mark set to {marks_text(self.marks)}",
        }[self.action]

    def note(self) -> str:
        return f"{self.effect()} ({self.reason})."


_AMENDMENTS = Format(
    "regquiz-amendments", 1, list[Amendment], "Restore it from a backup, or delete it and amend again."
)


def read_amendments(folder: ExamFolder) -> list[Amendment]:
    path = folder.staff / "amendments.json"
    return _AMENDMENTS.read(path) if path.exists() else []


def write_amendments(folder: ExamFolder, amendments: list[Amendment]) -> None:
    _AMENDMENTS.write(folder.staff / "amendments.json", amendments)
