"""What every kind of answer must provide. Texts are Markdown with LaTeX maths unless said otherwise."""

from abc import ABCMeta, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Literal, NamedTuple, Self

import msgspec

from regquiz.frozen import Frozen
from regquiz.kinds.follow_through import Earlier
from regquiz.kinds.mark import BoxMark, EntryMark, Mark, Mistake
from regquiz.kinds.tolerance import Tolerance
from regquiz.parsing import DecimalMark, Node, Reading, is_blank

# What a student fills in. Each format has a layout for each of these; docs/architecture.md describes them.
Widget = Literal["short", "long", "grid", "choose", "tick", "order", "match", "essay", "program"]


class Option(Frozen, frozen=True):
    """`label` is what a student types. An option with no `text`, such as x3 or 0.01, is its own label."""

    label: str
    text: str = ""
    explanation: str = ""

    @property
    def words(self) -> str:
        return self.text or self.label


class Criterion(Frozen, frozen=True):
    """One point of a mark scheme. It earns `weight` out of the sum of the scheme's weights.

    An amendment can give it `marks` instead, which leaves the other points as they were.
    """

    weight: Fraction
    text: str
    marks: Fraction | None = None


class Input(Frozen, frozen=True):
    """An argument of a function that students write: a number, a list, or a matrix whose `values` run row by row."""

    name: str
    shape: tuple[int, ...]
    values: tuple[int | float, ...]


class Call(Frozen, frozen=True):
    """A function that students write, and what it is run on."""

    name: str
    inputs: tuple[Input, ...]

    @property
    def parameters(self) -> list[str]:
        return [each.name for each in self.inputs]

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"


class AnswerGrid(NamedTuple):
    """A table's headings around its cells, which are plain text and run row by row."""

    corner: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[str]


class Cell(NamedTuple):
    """One value of a key, and what the student gave for it if that is not right for this paper (else NaN).

    `margin` is the tolerance around `wrong`. For options, the values are hashes of the labels.
    """

    key: float
    wrong: float
    margin: float


class Magnitude(NamedTuple):
    """One number that stands for an answer, to compare variants by. `measure` says which, if it has several."""

    value: float
    text: str
    measure: str = ""


class Guesses(NamedTuple):
    """The share of the marks that luck earns, and that each named way of answering unseen earns."""

    chance: float
    scores: Iterable[tuple[str, float]]


@dataclass(frozen=True)
class Marking:
    """What marking a part needs beside its key. `unread` has the positions of boxes that await a person."""

    part_name: str
    out_of: Fraction
    mistakes: Sequence[Mistake] = ()
    decimal: DecimalMark = "auto"
    earlier: Earlier = field(default_factory=Earlier)
    unread: Collection[int] = ()

    def set_aside(self, position: int, text: str) -> BoxMark | None:
        """The mark of a box that there is no point in reading."""
        if position in self.unread:
            return BoxMark(text, "review", reason="Waiting for a person to read it.")
        return BoxMark(text, "blank", reason="No answer.") if is_blank(text) else None


class _AbstractStruct(msgspec.StructMeta, ABCMeta):
    """A key whose class lacks an abstract method can be neither made nor read from a file."""


class AnswerKey(Frozen, frozen=True, tag_field="kind", metaclass=_AbstractStruct):
    """The right answer to one part. Most methods that have a body here do nothing, for kinds that lack the feature."""

    # What the paper shows. None of this may depend on the answer.

    @property
    @abstractmethod
    def widget(self) -> Widget: ...

    @abstractmethod
    def how_to_answer(self) -> str: ...

    @property
    def box_suffixes(self) -> Sequence[str]:
        """What each box's name adds to the part's id."""
        return ("",)

    def box_label(self, position: int) -> str:
        """Tells one of several boxes from the rest."""
        return ""

    @property
    def offered(self) -> tuple[Option, ...]:
        """The options to choose among."""
        return ()

    @property
    def to_match(self) -> tuple[Option, ...]:
        """The items that each take an option."""
        return ()

    def grid(self, filled: bool = False) -> AnswerGrid | None:
        """Its table, with dots in the cells or else `filled` with the answer."""
        return None

    @property
    def call(self) -> Call | None:
        """The function that the student writes in a starter."""
        return None

    # Reading and marking.

    def entries(self, box: BoxMark) -> list[EntryMark]:
        """How each entry fared, where one box holds several and is not right. This gives the key away."""
        return []

    def split_source(self, text: str) -> tuple[str, str]:
        """A box's text, as the answer and any program that came with it."""
        return text, ""

    @abstractmethod
    def read(self, text: str, decimal: DecimalMark = "auto") -> Reading[object]:
        """One box's text, read from what the paper shows and never from the answer. Raises Unreadable."""

    @abstractmethod
    def mark(self, texts: Sequence[str], marking: Marking) -> Mark:
        """Also records in `marking.earlier` whatever later parts may follow through from."""

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        """The rubric by which a person marks it."""
        return ()

    @property
    def needs_marker(self) -> bool:
        return False

    @property
    def reasons_quote_key(self) -> bool:
        """Whether the reason for a mark can tell a student something of the right answer."""
        return False

    @property
    def carry_rules(self) -> Sequence[Node]:
        """Its follow-through rules."""
        return ()

    @property
    def passed_on(self) -> Sequence[Fraction | int]:
        """The right answer as later parts' rules see it."""
        return ()

    # The answer, or else one of its mistakes, in words.

    @abstractmethod
    def typed(self, mistake: Mistake | None = None, decimal: DecimalMark = "auto") -> list[str]:
        """What a student would type in each box."""

    @abstractmethod
    def stated(self, mistake: Mistake | None = None) -> str:
        """In one line."""

    @abstractmethod
    def in_prose(self, minus: str) -> str:
        """What << name >> prints in a solution. LaTeX comes without dollar signs, and numbers signed by `minus`."""

    def accepted(self) -> str:
        """The accepted range, as plain text. Empty where only the key itself will do."""
        return ""

    def explanations(self) -> list[str]:
        """A line for each option or item that the bank explains."""
        return []

    @property
    def own_feedback(self) -> Sequence[str]:
        """Feedback that marking can give apart from the named mistakes'."""
        return ()

    def marking_notes(self) -> list[str]:
        """How partial credit is given, for a person marking by hand."""
        return ["Each box earns an equal share."] if len(self.box_suffixes) > 1 else []

    # Other keys, for amendments. They keep no rule or explanation that leads to the old answer.

    @abstractmethod
    def with_answer(self, text: str, decimal: DecimalMark = "auto") -> Self:
        """The key whose answer is this text, which holds all the boxes at once. Raises Unreadable."""

    @abstractmethod
    def with_mistake(self, mistake: Mistake) -> Self: ...

    def options_with(self, words: str) -> list[Option]:
        """Pools are shuffled, so an amendment finds its option (or item to match) by its words, not its letter."""
        wanted = " ".join(words.casefold().split())
        return [
            option
            for option in self.to_match or self.offered
            if (wanted in option.text.casefold() if option.text else wanted == option.label.casefold())
        ]

    def with_option(self, option: Option) -> list[Self]:
        """The keys that take that option, or item, the other way."""
        return []

    def with_criteria(self, criteria: tuple[Criterion, ...]) -> Self:
        return self

    @property
    def takes_tolerance(self) -> bool:
        return False

    def with_tolerance(self, tolerance: Tolerance) -> Self:
        return self

    def widened(self, tolerance: Tolerance) -> Self:
        """The key that accepts whatever this tolerance or its own would accept."""
        return self

    # Reports.

    @abstractmethod
    def oddities(self, boxes: Sequence[BoxMark]) -> Iterable[str]:
        """Describes a wrong answer in terms that students with different papers can share."""

    def cells(self, boxes: Sequence[BoxMark]) -> Iterable[Cell]:
        """For finding answers that are right for somebody else's paper."""
        return ()

    def magnitude(self) -> Magnitude | None:
        return None

    # Checking a question.

    @abstractmethod
    def confusion(self, mistakes: Sequence[Mistake]) -> str:
        """Why the key and its mistakes cannot be told apart, or nothing if they can."""

    def fault(self) -> str:
        """What its author must put right, if anything."""
        return ""

    def survives_rounding(self, part_name: str, earlier: Earlier, keep: Callable[[Fraction], Fraction]) -> bool:
        """Whether a student who works from the rounded answers in `earlier` still gets this part right.

        It also adds its own values to `earlier`, as `keep` rounds them, for the parts that follow.
        """
        return True

    @classmethod
    @abstractmethod
    def guesses(cls, keys: Sequence[Self], printed: Sequence[Sequence[float]], to_be_known: bool) -> Guesses | None:
        """What blind answers would earn, judged from many variants' keys and the numbers that each prints.

        None if there is no way to guess. `to_be_known` says that the right answer is a fact to be learnt, so that
        giving it in every variant is not counted as guessing.
        """

    @abstractmethod
    def slip(self, rng: Random, decimal: DecimalMark) -> list[str]:
        """What a simulated student who has gone astray types in each box."""
