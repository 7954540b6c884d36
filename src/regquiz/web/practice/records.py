"""What a practice history holds. Times are seconds since 1970."""

from fractions import Fraction
from typing import Literal

from regquiz.frozen import Frozen
from regquiz.kinds import Mark, Verdict
from regquiz.model.paper import Question


class Rows(Frozen, frozen=True):
    X: tuple[tuple[float, ...], ...]
    y: tuple[float, ...]


class Model(Frozen, frozen=True):
    """A question's `Experiment` as plain data, for the λ slider."""

    method: Literal["ridge", "lasso"]
    lam: float
    train: Rows
    held_out: Rows | None
    held_out_name: str
    names: tuple[str, ...]
    degree: int | None
    standardize: bool
    intercept: Literal["free", "penalized", "none"]


class Item(Frozen, frozen=True):
    """A variant as it was drawn. `spoilers` are the feedback texts that could quote another part's answer."""

    question: Question
    seed: str
    spoilers: tuple[str, ...] = ()
    model: Model | None = None


class Try(Frozen, frozen=True):
    """One submitted answer to a part, as it was marked then. `typed` and `reasons` have an entry for each box."""

    typed: tuple[str, ...]
    verdict: Verdict
    marks: Fraction
    reasons: tuple[str, ...]
    missed: tuple[int, ...] = ()  # the boxes that were not right
    mistake: str = ""
    feedback: str = ""

    @classmethod
    def of(cls, mark: Mark) -> "Try":
        typed, reasons = tuple(box.typed for box in mark.boxes), tuple(box.reason for box in mark.boxes)
        missed = tuple(at for at, box in enumerate(mark.boxes) if box.verdict != "correct")
        return cls(typed, mark.verdict, mark.marks, reasons, missed, mark.mistake, mark.feedback)


class Work(Frozen, frozen=True):
    """What a student has done on one part."""

    tries: tuple[Try, ...] = ()
    hinted: bool = False
    revealed: bool = False

    @property
    def last(self) -> Try | None:
        return self.tries[-1] if self.tries else None

    @property
    def tried(self) -> bool:
        return self.revealed or bool(self.tries)

    @property
    def awaits_self_marking(self) -> bool:
        return not self.revealed and self.last is not None and self.last.verdict == "review"

    @property
    def closed(self) -> bool:
        """It takes no further answer."""
        return self.revealed or self.awaits_self_marking or (self.last is not None and self.last.verdict == "correct")

    @property
    def earned(self) -> Fraction:
        """Only the first try counts, as in an exam."""
        return self.tries[0].marks if self.tries else Fraction(0)


class Slip(Frozen, frozen=True):
    """A named mistake that was made. `feedback` is empty where it only makes sense in that variant."""

    name: str
    feedback: str = ""


class Result(Frozen, frozen=True):
    """All that the schedule and the progress page need of an attempt. `score` runs from 0 to 1."""

    family: str
    seed: str
    when: float
    score: float
    hinted: bool = False
    slips: tuple[Slip, ...] = ()


class Attempt(Frozen, frozen=True):
    item: Item
    work: tuple[Work, ...]

    @classmethod
    def fresh(cls, item: Item) -> "Attempt":
        return cls(item, (Work(),) * len(item.question.parts))

    @property
    def unlocked(self) -> bool:
        """One part's working may give away another's answer, so none is shown until every part has been tried."""
        return all(work.tried for work in self.work)

    @property
    def finished(self) -> bool:
        return all(work.closed and not work.awaits_self_marking for work in self.work)

    @property
    def earned(self) -> Fraction:
        return sum((work.earned for work in self.work), Fraction(0))

    @property
    def typed(self) -> dict[str, str]:
        """The latest text of each box that has been submitted."""
        question = self.item.question
        return {
            box: text
            for part, work in zip(question.parts, self.work, strict=True)
            if work.last
            for box, text in zip(question.boxes(part), work.last.typed, strict=True)
        }


class Sitting(Frozen, frozen=True):
    """A mock exam apart from its questions. `earned` is None until it is marked."""

    id: str
    started: float
    minutes: int
    seeds: dict[str, str]  # by family, in the paper's order
    out_of: Fraction
    answers: dict[str, str]
    earned: Fraction | None = None

    @property
    def deadline(self) -> float:
        return self.started + 60 * self.minutes

    @property
    def running(self) -> bool:
        return self.earned is None
