"""What platforms can mark, and a part restated in those terms. Every text is Markdown with LaTeX maths."""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from regquiz.kinds import Mistake, Option
from regquiz.model.marking import mark_part
from regquiz.model.paper import Part, Question


@dataclass(frozen=True)
class Platform:
    name: str
    several_boxes: bool  # in one question
    part_marks: bool  # for a foreseen wrong answer
    own_rules: bool  # it runs the scoring rules that it is given, and does not just add up boxes
    places: int | None = None  # the decimal places that its entry box keeps


MOODLE = Platform("Moodle", several_boxes=True, part_marks=True, own_rules=False)
CANVAS = Platform("Canvas", several_boxes=False, part_marks=False, own_rules=False, places=4)
QTI21 = Platform("QTI 2.1", several_boxes=True, part_marks=True, own_rules=True)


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
class Response:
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
    """Here the texts are plain, and are compared with the answer ignoring case. None is longer than `width`."""

    kind: ClassVar[str] = "text"
    alternatives: tuple[Alternative, ...]
    width: int


@dataclass(frozen=True)
class ListBox:
    """Options to tick, or `length` of them to put in order, marked as a whole. The key's response comes first."""

    kind: ClassVar[str] = "list"
    options: tuple[str, ...]
    responses: tuple[Response, ...]
    length: int = 0


@dataclass(frozen=True)
class EssayBox:
    kind: ClassVar[str] = "essay"


Box = NumberBox | ChoiceBox | TickBox | TextBox | ListBox | EssayBox


@dataclass(frozen=True)
class Grid:
    """Headings for boxes laid out row by row."""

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
    grid: Grid | None = None
    listed: tuple[Option, ...] = ()  # printed above the boxes
    whole: bool = False
    top_ups: tuple[tuple[Band, ...], ...] = ()  # a band for each box: meeting them all earns their credit once more
    changes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Item:
    """What a platform draws as one question: some or all of a variant's tasks. `name` says which, if not all."""

    question: Question
    tasks: tuple[Task, ...]
    marks: Fraction
    name: str = ""

    @property
    def parts(self) -> list[tuple[Part, Task | None]]:
        """Its parts, after the earlier ones that they may refer to. Those have no task."""
        tasks = {task.part.name: task for task in self.tasks}
        last = [part.name for part in self.question.parts].index(self.tasks[-1].part.name)
        return [(part, tasks.get(part.name)) for part in self.question.parts[: last + 1]]

    @property
    def takes_numbers(self) -> bool:
        return any(isinstance(box, NumberBox) for task in self.tasks for box in task.boxes)


def our_credit(part: Part, mistake: Mistake) -> Fraction:
    """The share of the part that regquiz gives for this mistake."""
    mark = mark_part(part, part.typed(mistake))
    return sum((box.credit for box in mark.boxes), Fraction(0)) / len(mark.boxes)


def no_part_marks(platform: Platform, names: list[str]) -> tuple[str, ...]:
    """The change to report for mistakes that regquiz would give some credit."""
    if platform.part_marks:
        return ()
    return tuple(f"the mistake {name} earns no part marks, which {platform.name} cannot give" for name in names)
