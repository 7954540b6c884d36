"""One student's questions, with their keys and solutions. Every text is Markdown with LaTeX maths."""

import hashlib
from collections.abc import Iterable, Iterator
from fractions import Fraction

from msgspec.structs import replace

from regquiz.model.keys import (
    ChoiceKey,
    Frozen,
    Key,
    MatchingKey,
    Mistake,
    NumberKey,
    NumericKey,
    Option,
    OptionKey,
    SelectionKey,
    TableKey,
    Tolerance,
    WrittenKey,
)
from regquiz.parsing import Node


def _total(marks: Iterable[Fraction]) -> Fraction:
    """Most marks are whole, and whole numbers add ten times faster than fractions."""
    return Fraction(sum(each.numerator if each.denominator == 1 else each for each in marks))


class Part(Frozen, frozen=True):
    name: str
    marks: Fraction
    key: Key
    mistakes: tuple[Mistake, ...] = ()
    prompt: str = ""
    hint: str = ""
    solution: str = ""

    @property
    def kind(self) -> str:
        """number, vector, table, choice, selection, ordering, matching, formula or written."""
        return str(self.key.__struct_config__.tag)

    @property
    def box_count(self) -> int:
        if isinstance(self.key, TableKey):
            return len(self.key.values)
        return len(self.key.items) if isinstance(self.key, MatchingKey) else 1

    @property
    def shown_options(self) -> tuple[Option, ...]:
        """Its options, then any items to match."""
        if isinstance(self.key, MatchingKey):
            return self.key.options + self.key.items
        return self.key.options if isinstance(self.key, OptionKey) else ()

    @property
    def rules(self) -> list[Node]:
        """Its follow-through rules, if any."""
        if isinstance(self.key, ChoiceKey):
            return [self.key.rule] if self.key.rule else []
        return [rule for rule in self.key.rules if rule] if isinstance(self.key, NumericKey | SelectionKey) else []

    @property
    def takes_tolerance(self) -> bool:
        """Counts are always exact."""
        return isinstance(self.key, NumericKey) and not (isinstance(self.key, NumberKey) and self.key.integer)

    def with_tolerance(self, tolerance: Tolerance) -> "Part":
        return replace(self, key=replace(self.key, tolerance=tolerance)) if self.takes_tolerance else self


class Question(Frozen, frozen=True):
    """`id` is the family. `label` names it within an exam, and is the id unless the family appears twice."""

    id: str
    label: str
    title: str
    topic: str
    mode: str
    difficulty: str
    minutes: int
    stem: str
    parts: tuple[Part, ...]
    figures: dict[str, str] = {}  # noqa: RUF012 - SVG by the name in ![alt](name); msgspec copies the default
    data: str = ""  # CSV

    @property
    def marks(self) -> Fraction:
        return _total(part.marks for part in self.parts)

    @property
    def data_name(self) -> str:
        return f"{self.label}.csv"

    def part_id(self, part: Part) -> str:
        return f"{self.label}.{part.name}"

    def letter(self, part_name: str) -> str:
        return chr(ord("a") + [part.name for part in self.parts].index(part_name))

    def boxes(self, part: Part) -> list[str]:
        """The names of a part's answer boxes: form fields, and columns of a responses file."""
        name, key = self.part_id(part), part.key
        if isinstance(key, TableKey):
            return [f"{name}.r{r + 1}c{c + 1}" for r in range(len(key.rows)) for c in range(len(key.columns))]
        if isinstance(key, MatchingKey):
            return [f"{name}.{item.label}" for item in key.items]
        return [name]

    def layout(self) -> list[tuple[str, Fraction, list[str]]]:
        """What all variants of a family must share: each part's kind, marks and boxes."""
        return [(part.kind, part.marks, self.boxes(part)) for part in self.parts]

    def fingerprint(self) -> str:
        """Equal for two variants that ask the same thing, however their options are ordered."""
        asked = [self.id, self.stem.replace(self.data_name, ""), self.data, *self.figures.values()]
        for part in self.parts:
            asked.append(part.prompt.replace(self.data_name, ""))
            if isinstance(part.key, TableKey):
                asked += [*part.key.rows, *part.key.columns]
            asked += sorted(option.text or option.label for option in part.shown_options)
        return hashlib.sha256("\0".join(asked).encode()).hexdigest()[:16]

    def texts(self) -> Iterator[str]:
        """Every piece of Markdown."""
        yield self.stem
        for part in self.parts:
            yield from (part.prompt, part.hint, part.solution, *(mistake.feedback for mistake in part.mistakes))
            for option in part.shown_options:
                yield from (option.text, option.explanation)
            if isinstance(part.key, TableKey):
                yield from (part.key.corner, *part.key.rows, *part.key.columns)
            elif isinstance(part.key, WrittenKey):
                yield from (criterion.text for criterion in part.key.rubric)


class Paper(Frozen, frozen=True):
    questions: tuple[Question, ...]

    @property
    def marks(self) -> Fraction:
        return _total(part.marks for question in self.questions for part in question.parts)
