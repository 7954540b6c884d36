"""What a practice history holds. Times are seconds since 1970."""

from fractions import Fraction
from typing import Literal

from regquiz.frozen import Frozen
from regquiz.kinds import Mark
from regquiz.model.paper import Part, Question
from regquiz.web.form import Edit


class Rows(Frozen, frozen=True):
    X: tuple[tuple[float, ...], ...]
    y: tuple[float, ...]


class SliderData(Frozen, frozen=True):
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
    factor: float = 1
    strength: str = "λ"  # the course's symbols
    weight: str = "w"


class Exercise(Frozen, frozen=True, rename={"slider": "model"}):
    """A variant as it was drawn. `spoilers` are the feedback texts that could quote another part's answer."""

    question: Question
    seed: str
    spoilers: tuple[str, ...] = ()
    slider: SliderData | None = None


class PartWork(Frozen, frozen=True):
    """What a student has done on one part. `tries` has the first and the latest few; `forgotten` counts the rest.

    `follow_through` says whether the last try was credited for following from an earlier part, and whether that
    part's answer has changed since.
    """

    tries: tuple[Mark, ...] = ()
    forgotten: int = 0
    hinted: bool = False
    revealed: bool = False
    follow_through: Literal["none", "holds", "outdated"] = "none"

    @property
    def last(self) -> Mark | None:
        return self.tries[-1] if self.tries else None

    @property
    def tried(self) -> bool:
        return self.revealed or bool(self.tries)

    @property
    def awaits_self_marking(self) -> bool:
        return not self.revealed and self.last is not None and self.last.verdict == "review"

    @property
    def right(self) -> bool:
        return self.last is not None and self.last.verdict == "correct" and self.follow_through != "outdated"

    @property
    def closed(self) -> bool:
        """It takes no further answer."""
        return self.revealed or self.awaits_self_marking or self.right

    @property
    def scored(self) -> bool:
        """What it earned is settled."""
        return self.tried and not self.awaits_self_marking

    @property
    def earned(self) -> Fraction:
        """Only the first try counts, as in an exam."""
        return self.tries[0].marks if self.tries else Fraction(0)


class Slip(Frozen, frozen=True):
    """A named mistake, made in the part with that letter. `feedback` is empty where it suits only that variant."""

    letter: str
    name: str
    feedback: str = ""
    title: str = ""


class Outcome(Frozen, frozen=True):
    """All that the schedule and the progress page need of an attempt. `score` runs from 0 to 1."""

    family: str
    seed: str
    when: float
    score: float
    hinted: bool = False
    slips: tuple[Slip, ...] = ()


class Attempt(Frozen, frozen=True):
    """`draft` is what stands in each box, checked or not."""

    exercise: Exercise
    work: tuple[PartWork, ...]
    draft: dict[str, Edit] = {}  # noqa: RUF012 - msgspec copies the default
    outcome: Outcome | None = None

    @classmethod
    def fresh(cls, exercise: Exercise) -> "Attempt":
        return cls(exercise, (PartWork(),) * len(exercise.question.parts))

    @property
    def question(self) -> Question:
        return self.exercise.question

    @property
    def unlocked(self) -> bool:
        """One part's working may give away another's answer, so none is shown until every part has been tried."""
        return all(work.tried for work in self.work)

    @property
    def begun(self) -> bool:
        return any(work != PartWork() for work in self.work) or any(edit.text for edit in self.draft.values())

    @property
    def finished(self) -> bool:
        return all(work.closed and not work.awaits_self_marking for work in self.work)

    @property
    def earned(self) -> Fraction:
        return sum((work.earned for work in self.work), Fraction(0))

    @property
    def checked(self) -> dict[str, str]:
        """The text of each box in its part's last try."""
        return {
            box: mark.typed
            for part, work in zip(self.question.parts, self.work, strict=True)
            if work.last
            for box, mark in zip(self.question.boxes(part), work.last.boxes, strict=True)
        }

    def typed(self, part: Part) -> dict[str, str]:
        """What stands in each of a part's boxes."""
        return {box: self.draft[box].text if box in self.draft else "" for box in self.question.boxes(part)}

    def empty_boxes(self, part: Part) -> list[int]:
        return [position for position, text in enumerate(self.typed(part).values()) if not text.strip()]

    @property
    def closed_boxes(self) -> set[str]:
        parts = zip(self.question.parts, self.work, strict=True)
        return {box for part, work in parts if work.closed for box in self.question.boxes(part)}


class Unfinished(Frozen, frozen=True):
    """A question that was opened, and last `touched` then. Unless `begun`, it was only looked at."""

    family: str
    seed: str
    touched: float
    begun: bool


class Mock(Frozen, frozen=True):
    """A mock exam apart from its questions. `late` names the boxes whose answers arrived after it `ended`."""

    id: str
    started: float
    minutes: int
    seeds: dict[str, str]  # by family, in the paper's order
    out_of: Fraction
    answers: dict[str, Edit]
    left_out: tuple[str, ...] = ()  # topics that were asked for, and for which there was no time
    ended: float | None = None
    earned: Fraction = Fraction(0)
    late: tuple[str, ...] = ()

    @property
    def deadline(self) -> float:
        return self.started + 60 * self.minutes

    @property
    def running(self) -> bool:
        return self.ended is None

    @property
    def timed_out(self) -> bool:
        return self.ended is not None and self.ended >= self.deadline
