"""Changes to the marking of a built exam, each with its reason."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from regquiz.decimals import marks_text, to_text
from regquiz.kinds import Tolerance
from regquiz.model.exam import Seat
from regquiz.model.paper import Part, question_label_of
from regquiz.store.ledger import Entry, Ledger, Recorded

Action = Literal["drop", "credit", "accept", "rekey", "widen", "rubric", "override"]


class Amendment(Entry, frozen=True, tag="amendment"):
    """`part` is a part's id, or a question's label for all of its parts. With a `student`, it is for them alone."""

    action: Action
    part: str
    reason: str
    by: str = ""
    when: str = ""
    version: str = ""
    answer: str = ""  # accept, rekey: this, as a student would type it
    mistake: str = ""  # accept, rekey: whatever this named mistake gives on each paper
    option: str = ""  # accept, rekey: the option or item with these words, taken the other way
    point: str = ""  # rubric: the text of the point that is now worth `marks`
    tolerance: Tolerance = Tolerance()
    marks: Fraction = Fraction(0)
    papers: tuple[str, ...] = ()  # rekey: the papers on which `answer` is right
    mistake_title: str = ""  # for staff to read, where there is no one paper to take it from

    def covers(self, seat: Seat) -> bool:
        """Whether it is for this student and their paper."""
        is_theirs = self.version in ("", seat.version) and self.student in ("", seat.student.id)
        return is_theirs and (not self.papers or seat.paper in self.papers)

    def concerns(self, part_id: str) -> bool:
        return self.part in (part_id, question_label_of(part_id))

    def effect(self, part: Part | None = None) -> str:
        """With the `part` of one student's paper, it is worded for that student."""
        match self.action:
            case "drop":
                return "Dropped from the exam"
            case "credit":
                return "Full marks for everyone"
            case "accept" if self.mistake:
                return f"Also accepted: {self._mistake_in_words(part)}"
            case "accept":
                return f"Also accepted: {self.answer or f'either view of “{self.option}”'}"
            case "rekey":
                return "The key was wrong, and is corrected" + (f" to {self.answer}" if self.answer else "")
            case "widen":
                absolute, relative = self.tolerance.absolute, self.tolerance.relative
                margins = [to_text(absolute) if absolute else "", f"{to_text(100 * relative)}%" if relative else ""]
                return f"Tolerance widened to {' or '.join(filter(None, margins))}"
            case "rubric":
                return f"“{self.point}” is now worth {marks_text(self.marks)}"
            case "override":
                return f"Mark set to {marks_text(self.marks)}"

    def note(self, part: Part | None = None) -> str:
        return f"{self.effect(part)} ({self.reason})."

    def _mistake_in_words(self, part: Part | None) -> str:
        if part is None:
            return f"the mistake “{self.mistake_title}”" if self.mistake_title else f"the mistake {self.mistake}"
        mistake = part.mistake(self.mistake)
        if mistake is None:
            return "an answer that does not arise on this paper"
        answer = " | ".join(part.typed(mistake))
        return f"{answer}, from “{mistake.title}”" if mistake.title else answer


class Withdrawal(Entry, frozen=True, tag="withdrawal"):
    """An amendment no longer applies. It stays on record."""

    amendment: int  # its entry's id
    reason: str


def in_force(entries: Sequence[Recorded[Entry]]) -> dict[int, Amendment]:
    """By their entries' ids, in the order made."""
    withdrawn = {each.entry.amendment for each in entries if isinstance(each.entry, Withdrawal)}
    return {each.id: each.entry for each in entries if isinstance(each.entry, Amendment) and each.id not in withdrawn}


def amendments_so_far(ledger: Ledger) -> list[tuple[Recorded[Amendment], str]]:
    """Every one that was ever made, so that their numbers never change, each with why it was withdrawn if it was."""
    reasons = {each.entry.amendment: each.entry.reason for each in ledger.read(Withdrawal)}
    made = ledger.read(Amendment, withdrawn=True)
    return [(each, "undone" if each.withdrawn else reasons.get(each.id, "")) for each in made]
