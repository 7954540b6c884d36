"""What platforms can mark, and a part restated in those terms. Every text is Markdown with LaTeX maths."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, NamedTuple

from regquiz.kinds import Option
from regquiz.model.paper import Part, Question


@dataclass(frozen=True)
class Band:
    """Both ends count. The numbers are exact decimals."""

    centre: Fraction
    margin: Fraction
    credit: Fraction
    feedback: str = ""


@dataclass(frozen=True)
class Alternative:
    text: str
    credit: Fraction
    feedback: str = ""


@dataclass(frozen=True)
class Listing:
    """Options as ticked, or as put in order."""

    positions: tuple[int, ...]
    credit: Fraction
    feedback: str = ""


@dataclass(frozen=True)
class NumberBox:
    """The first band that holds the answer counts, and the key's comes first."""

    kind: ClassVar[str] = "number"
    bands: tuple[Band, ...]


@dataclass(frozen=True)
class ChoiceBox:
    kind: ClassVar[str] = "choice"
    alternatives: tuple[Alternative, ...]


@dataclass(frozen=True)
class TickBox:
    """The credits of the ticked alternatives are added, and kept between 0 and 1."""

    kind: ClassVar[str] = "ticks"
    alternatives: tuple[Alternative, ...]


@dataclass(frozen=True)
class TextBox:
    """Here the texts are plain, and are compared with the answer ignoring case. `width` fits every label."""

    kind: ClassVar[str] = "text"
    alternatives: tuple[Alternative, ...]
    width: int


@dataclass(frozen=True)
class ListBox:
    """Options to tick, or `length` of them to put in order, marked as a whole. The key's response comes first."""

    kind: ClassVar[str] = "list"
    options: tuple[str, ...]
    responses: tuple[Listing, ...]
    length: int = 0


@dataclass(frozen=True)
class EssayBox:
    kind: ClassVar[str] = "essay"


Box = NumberBox | ChoiceBox | TickBox | TextBox | ListBox | EssayBox


@dataclass(frozen=True)
class Headings:
    """For boxes laid out row by row."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    corner: str = ""


@dataclass(frozen=True)
class Task:
    """A part as a platform asks it. The boxes share its marks equally, unless it is marked as a `whole`.

    In a whole, the bands at one position in every box together make one answer.
    """

    part: Part
    instruction: str
    boxes: tuple[Box, ...]
    captions: tuple[str, ...] = ()  # what each box asks for, where there are several
    grid: Headings | None = None
    listed: tuple[Option, ...] = ()  # printed above the boxes
    whole: bool = False
    top_ups: tuple[tuple[Band, ...], ...] = ()  # a band for each box: meeting them all earns their credit once more
    changes: tuple[str, ...] = ()

    @cached_property
    def box_marks(self) -> Fraction:
        return self.part.marks / len(self.boxes)

    def noting(self, *changes: str) -> "Task":
        return replace(self, changes=self.changes + changes)


# One way to ask a part. It gives None if the platform would then mark a named mistake otherwise than regquiz.
Form = Callable[[], Task | None]


@dataclass(frozen=True)
class QuizItem:
    """What a platform draws as one question: some or all of a variant's tasks. `name` says which, if not all."""

    question: Question
    tasks: tuple[Task, ...]
    marks: Fraction
    name: str = ""

    @cached_property
    def parts(self) -> list[tuple[Part, Task | None]]:
        """Its parts, after the earlier ones that they may refer to. Those have no task."""
        tasks = {task.part.name: task for task in self.tasks}
        last = [part.name for part in self.question.parts].index(self.tasks[-1].part.name)
        return [(part, tasks.get(part.name)) for part in self.question.parts[: last + 1]]

    @property
    def is_essay(self) -> bool:
        return self.tasks[0].part.key.needs_marker

    @property
    def takes_numbers(self) -> bool:
        return any(isinstance(box, NumberBox) for task in self.tasks for box in task.boxes)


def item_per_box(question: Question, task: Task) -> list[QuizItem]:
    name, count = f"({question.letter(task.part.name)})", len(task.boxes)
    return [
        QuizItem(
            question,
            (replace(task, boxes=(box,), captions=task.captions[at : at + 1]),),
            task.box_marks,
            f"{name} {at + 1} of {count}" if count > 1 else name,
        )
        for at, box in enumerate(task.boxes)
    ]


class Change(NamedTuple):
    """One way in which the quiz differs from the papers. With no `question`, it concerns the whole exam."""

    text: str
    question: str = ""
    letter: str = ""

    def __str__(self) -> str:
        place = f"{self.question} ({self.letter})" if self.letter else self.question
        return f"{place}: {self.text}" if place else self.text
