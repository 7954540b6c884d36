"""One student's questions, with their keys and solutions. Every text is Markdown with LaTeX maths."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from msgspec.structs import replace

from regquiz.frozen import Frozen
from regquiz.kinds import Key, Marking, Mistake, Option, Tolerance
from regquiz.parsing import DecimalMark, Node


def question_label_of(name: str) -> str:
    """The question that a part or a box belongs to: `sweep` for `sweep.errors.r1c2`."""
    return name.partition(".")[0]


def part_id_of(box: str) -> str:
    """The part that a box belongs to: `sweep.errors` for `sweep.errors.r1c2`. A part's only box has the part's id."""
    return ".".join(box.split(".")[:2])


def _total(marks: Iterable[Fraction]) -> Fraction:
    """Whole marks are added as integers, since adding fractions is slow."""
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
        """number, vector, table, choice, selection, ordering, matching, formula, written or code."""
        return str(self.key.__struct_config__.tag)

    @property
    def box_count(self) -> int:
        return len(self.key.box_suffixes)

    @property
    def shown_options(self) -> tuple[Option, ...]:
        """Its options, then any items to match."""
        return self.key.offered + self.key.to_match

    @property
    def rules(self) -> Sequence[Node]:
        """Its follow-through rules, if any."""
        return self.key.carry_rules

    def typed(self, mistake: Mistake | None = None, decimal: DecimalMark = "auto") -> list[str]:
        """The text for each box that gives the right answer, or else that mistake."""
        return [self.solution] if self.key.needs_marker else self.key.typed(mistake, decimal)

    def mistake(self, name: str) -> Mistake | None:
        return next((each for each in self.mistakes if each.name == name), None)

    def mistake_title(self, name: str) -> str:
        """Empty if its author gave it none, or it does not arise in this variant."""
        return mistake.title if (mistake := self.mistake(name)) else ""

    def mark_scheme(self) -> list[tuple[Fraction, str]]:
        """Each point of a written part's rubric, with its share of the part's marks."""
        total = sum(criterion.weight for criterion in self.key.criteria)
        return [
            (self.marks * each.weight / total if each.marks is None else each.marks, each.text)
            for each in self.key.criteria
        ]

    def with_point_value(self, text: str, marks: Fraction) -> "Part":
        """The rubric's point with that text is worth `marks`, so the points may no longer add up to the part's."""
        criteria = tuple(replace(each, marks=marks) if each.text == text else each for each in self.key.criteria)
        return replace(self, key=self.key.with_criteria(criteria))

    def with_tolerance(self, tolerance: Tolerance) -> "Part":
        return replace(self, key=self.key.with_tolerance(tolerance))

    def corrected(self, key: Key) -> "Part":
        """With a wrong key replaced. The solution led to the old answer, so it goes, with any mistake now right."""
        verdicts = [key.mark(key.typed(each), Marking(self.name, self.marks)).verdict for each in self.mistakes]
        mistakes = tuple(each for each, verdict in zip(self.mistakes, verdicts, strict=True) if verdict != "correct")
        return replace(self, key=key, mistakes=mistakes, solution="")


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

    @property
    def asks_for_code(self) -> bool:
        return any(part.key.call for part in self.parts)

    def part_id(self, part: Part) -> str:
        return f"{self.label}.{part.name}"

    def letter(self, part_name: str) -> str:
        return chr(ord("a") + [part.name for part in self.parts].index(part_name))

    def boxes(self, part: Part) -> list[str]:
        """The names of a part's answer boxes: form fields, and columns of a responses file."""
        name = self.part_id(part)
        return [name + suffix for suffix in part.key.box_suffixes]

    def layout(self) -> list[tuple[str, Fraction, list[str]]]:
        """What all variants of a family must share: each part's kind, marks and boxes."""
        return [(part.kind, part.marks, self.boxes(part)) for part in self.parts]

    def fingerprint(self) -> str:
        """Equal for two variants that ask the same thing, however their options are ordered."""
        asked = [self.id, self.stem.replace(self.data_name, ""), self.data, *self.figures.values()]
        for part in self.parts:
            asked.append(part.prompt.replace(self.data_name, ""))
            if grid := part.key.grid():
                asked += [*grid.rows, *grid.columns]
            if call := part.key.call:
                asked += [f"{each.name} {each.values}" for each in call.inputs]
            asked += sorted(option.words for option in part.shown_options)
        return hashlib.sha256("\0".join(asked).encode()).hexdigest()[:16]

    def texts(self) -> Iterator[str]:
        """Every piece of Markdown."""
        yield self.stem
        for part in self.parts:
            yield from (part.prompt, part.hint, part.solution, *(mistake.feedback for mistake in part.mistakes))
            for option in part.shown_options:
                yield from (option.text, option.explanation)
            if grid := part.key.grid():
                yield from (grid.corner, *grid.rows, *grid.columns)
            yield from (criterion.text for criterion in part.key.criteria)


class Paper(Frozen, frozen=True):
    questions: tuple[Question, ...]

    @property
    def marks(self) -> Fraction:
        return _total(part.marks for question in self.questions for part in question.parts)
