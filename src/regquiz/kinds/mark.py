"""What one part earned, and why."""

from fractions import Fraction
from typing import Literal, NamedTuple

from regquiz.frozen import Frozen
from regquiz.parsing import Node, Unreadable

Verdict = Literal["correct", "partial", "wrong", "blank", "review"]
NOTHING, FULL = Fraction(0), Fraction(1)


class Mistake(Frozen, frozen=True):
    """A wrong answer that was foreseen. `values` is laid out like its key's `values` or `answer`.

    `name` is for authors and commands. Students see `title`, which is plain text, or no name at all if it is empty.
    """

    name: str
    feedback: str = ""
    credit: Fraction = Fraction(0)
    values: tuple[Fraction, ...] = ()
    formula: Node | None = None
    title: str = ""

    @property
    def reason(self) -> str:
        return f"Matches a known mistake: {self.title}." if self.title else "Matches a known mistake."


class BoxMark(Frozen, frozen=True):
    """`credit` is the box's share earned, from 0 to 1. `reason` is plain text and never holds the key.

    `values` has the numbers, or the positions of the options, that were read.
    """

    typed: str
    verdict: Verdict
    credit: Fraction = NOTHING
    read_as: str = ""
    reason: str = ""
    values: tuple[Fraction, ...] = ()

    @property
    def is_astray(self) -> bool:
        """It was read, and is not right."""
        return self.verdict != "correct" and bool(self.read_as)

    def earning(self, credit: Fraction, reason: str) -> "BoxMark":
        """The same answer, judged afresh."""
        verdict: Verdict = "correct" if credit == 1 else "partial" if credit else "wrong"
        return BoxMark(self.typed, verdict, credit, self.read_as, reason, self.values)

    def in_review(self, reason: str) -> "BoxMark":
        return BoxMark(self.typed, "review", NOTHING, self.read_as, reason, self.values)


class EntryMark(NamedTuple):
    """One entry of a vector or matrix, in plain text."""

    label: str
    given: str
    key: str
    is_right: bool


class Mark(Frozen, frozen=True):
    """A part's boxes share its marks equally. `feedback` is Markdown, from the bank."""

    boxes: tuple[BoxMark, ...]
    out_of: Fraction
    mistake: str = ""
    feedback: str = ""

    @property
    def marks(self) -> Fraction:
        """A box still in review counts as nothing for now."""
        return self.out_of * sum(box.credit for box in self.boxes if box.credit) / len(self.boxes)

    @property
    def verdict(self) -> Verdict:
        verdicts = {box.verdict for box in self.boxes}
        if len(verdicts) == 1:
            return verdicts.pop()
        if "review" in verdicts:
            return "review"
        return "partial" if verdicts & {"correct", "partial"} else "wrong"

    @property
    def typed(self) -> str:
        return self._joined([box.typed for box in self.boxes])

    @property
    def read_as(self) -> str:
        return self._joined([box.read_as for box in self.boxes])

    @property
    def reason(self) -> str:
        reasons = [box.reason for box in self.boxes]
        if len(set(reasons)) == 1:
            return reasons[0]
        return " ".join(f"{reasons.count(reason)} of {len(reasons)}: {reason}" for reason in dict.fromkeys(reasons))

    @staticmethod
    def _joined(texts: list[str]) -> str:
        return " | ".join(texts) if any(texts) else ""


def unreadable(text: str, problem: Unreadable) -> BoxMark:
    return BoxMark(text, "review", reason=f"Could not be read: {str(problem).rstrip('.')}.")
