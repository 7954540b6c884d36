"""What platforms can mark, and a part restated in those terms. Every text is Markdown with LaTeX maths."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, NamedTuple

from regquiz.frozen import Frozen
from regquiz.kinds import Option
from regquiz.model.paper import Part, Question


class Band(Frozen, frozen=True):
    """The numbers within `margin` of `centre`, both ends included, and the share of the marks that they earn."""

    centre: Decimal
    margin: Decimal
    credit: Fraction
    feedback: str = ""


class Alternative(Frozen, frozen=True):
    """An option to choose or a text to type, and the share of the marks that it earns."""

    text: str
    credit: Fraction
    feedback: str = ""


class ListAnswer(Frozen, frozen=True):
    """An answer to a selection or an ordering: the positions of the options, as ticked or as put in order."""

    positions: tuple[int, ...]
    credit: Fraction
    feedback: str = ""


class NumberBox(Frozen, frozen=True):
    """The first band that holds the answer counts, and the key's comes first."""

    kind: ClassVar[str] = "number"
    bands: tuple[Band, ...]


class ChoiceBox(Frozen, frozen=True):
    kind: ClassVar[str] = "choice"
    alternatives: tuple[Alternative, ...]


class TickBox(Frozen, frozen=True):
    """The credits of the ticked alternatives are added, and kept between 0 and 1."""

    kind: ClassVar[str] = "ticks"
    alternatives: tuple[Alternative, ...]


class TextBox(Frozen, frozen=True):
    """Here the texts are plain, and are compared with the answer ignoring case. `width` fits every label."""

    kind: ClassVar[str] = "text"
    alternatives: tuple[Alternative, ...]
    width: int


class ListBox(Frozen, frozen=True):
    """Options to tick, or `length` of them to put in order, marked as a whole. The key's response comes first."""

    kind: ClassVar[str] = "list"
    options: tuple[str, ...]
    responses: tuple[ListAnswer, ...]
    length: int = 0


class EssayBox(Frozen, frozen=True):
    kind: ClassVar[str] = "essay"


Box = NumberBox | ChoiceBox | TickBox | TextBox | ListBox | EssayBox


class Headings(Frozen, frozen=True):
    """For boxes laid out row by row."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    corner: str = ""


@dataclass(frozen=True)
class Task:
    """A part as a platform asks it. The boxes share its marks equally, unless it is marked as a `whole`.

    When it is marked as a whole, every box has the same number of bands: the key's, then one for each mistake. A
    response earns a band's credit only if it lies in that band in every box.
    """

    part: Part
    instruction: str
    boxes: tuple[Box, ...]
    captions: tuple[str, ...] = ()  # what each box asks for, where there are several
    grid: Headings | None = None
    listed: tuple[Option, ...] = ()  # printed above the boxes
    whole: bool = False
    # Each has a band for every box. A response that lies in all of them earns their credit on top of the boxes' own.
    top_ups: tuple[tuple[Band, ...], ...] = ()
    changes: tuple[str, ...] = ()  # how it differs from the paper

    @cached_property
    def box_marks(self) -> Fraction:
        return self.part.marks / len(self.boxes)

    def noting(self, *changes: str) -> "Task":
        return replace(self, changes=self.changes + changes)


# One way to ask a part. It gives None if the platform would then mark a named mistake otherwise than regquiz.
Form = Callable[[], Task | None]


@dataclass(frozen=True)
class QuizItem:
    """What a platform draws as one question: some or all of a variant's tasks. `name` says which, if not all.

    Where each of a part's boxes is an item of its own, `caption` says what this one asks for.
    """

    question: Question
    tasks: tuple[Task, ...]
    marks: Fraction
    name: str = ""
    caption: str = ""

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
    """For a platform whose questions take one answer each."""
    name, count = f"({question.letter(task.part.name)})", len(task.boxes)
    if count == 1:
        return [QuizItem(question, (task,), task.part.marks, name)]
    return [
        QuizItem(
            question, (replace(task, boxes=(box,), captions=()),), task.box_marks, f"{name} {at} of {count}", caption
        )
        for at, (box, caption) in enumerate(zip(task.boxes, task.captions, strict=True), 1)
    ]


class Change(NamedTuple):
    """One way in which the quiz differs from the papers. With no `question`, it concerns the whole exam."""

    text: str
    question: str = ""
    letter: str = ""

    def __str__(self) -> str:
        place = f"{self.question} ({self.letter})" if self.letter else self.question
        return f"{place}: {self.text}" if place else self.text
