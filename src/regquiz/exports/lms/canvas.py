"""Canvas's QTI 1.2 package. Each question takes one answer, and a foreseen wrong one can earn no part marks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from typing import IO

import msgspec

from regquiz.exports.lms import bands, decoys
from regquiz.exports.lms.containers import Spool, open_package
from regquiz.exports.lms.numbers import NumberTasks
from regquiz.exports.lms.options import OptionTasks, SelectionTasks, positions
from regquiz.exports.lms.pages import LmsPage
from regquiz.exports.lms.spellings import spelled_out
from regquiz.exports.lms.tasks import (
    Alternative,
    Band,
    Change,
    Form,
    ListAnswer,
    NumberBox,
    QuizItem,
    Task,
    item_per_box,
)
from regquiz.exports.lms.writer import Quiz, Writer, WrittenItem
from regquiz.kinds import FULL, NOTHING, FormulaKey, Mistake, TableKey, Tolerance, VectorKey
from regquiz.model.paper import Part, Question

PLACES = 4  # the decimal places that its entry box keeps
_LEAST_MARGIN = 3  # in units of the last of them
_LEAST_SLACK, _RELATIVE_SLACK = Decimal(10) ** -(PLACES + 2), Decimal("1e-14")


class _CanvasNumbers(NumberTasks):
    def box(self, at: int) -> NumberBox:
        """It has only the key's band, since Canvas treats every band as a right answer."""
        value, margin, factor = self.key.values[at], self.margins[at], self._factors[at]
        if factor != 1:
            value, margin = factor * value, factor * margin
        return NumberBox((bands.band(value, margin, FULL, places=PLACES),))

    def request(self, at: int) -> str:
        factor = self._factors[at]
        if factor == 1:
            return super().request(at)
        precision = Tolerance(factor * self.tolerance.absolute, self.tolerance.relative).phrase()
        return f"**Multiply your answer by {factor:,}** and give the result {precision}."

    def changes(self, asked: Sequence[int]) -> tuple[str, ...]:
        changes = (*super().changes(asked), *map(_no_part_marks, _credited(self.part)))
        if all(self._factors[at] == 1 for at in asked):
            return changes
        scaled = (
            f"small answers are asked for multiplied by a power of 1,000, since Canvas keeps {PLACES} decimal places"
        )
        return (*changes, scaled)

    @cached_property
    def _factors(self) -> list[int]:
        return list(map(rescaling, self.key.values, self.margins))


class CanvasPage(LmsPage):
    links = "$IMS-CC-FILEBASE$/media/"


class Canvas(Writer):
    name, suffix, folder = "Canvas", ".zip", "lms/canvas"
    page, number_tasks = CanvasPage, _CanvasNumbers

    def choice(self, options: OptionTasks) -> Task:
        return _all_or_nothing(options.choices(), options)

    def formula(self, part: Part, key: FormulaKey, seed: str) -> Task:
        return decoys.formula_choice(part, key, seed, self.name, _credited(part)).noting(*_not_offered(part))

    def table(self, numbers: NumberTasks, key: TableKey) -> Task:
        cells, lead = range(len(key.values)), f"{key.corner}: " if key.corner else ""
        headings = [(row, column) for row in key.rows for column in key.columns]
        captions = tuple(
            f"Only one entry is wanted here, in row **{lead}{row}** and column **{column}**. {numbers.request(at)}"
            for at, (row, column) in enumerate(headings)
        )
        return Task(numbers.part, "", tuple(map(numbers.box, cells)), captions, changes=numbers.changes(cells))

    def vector_forms(self, numbers: NumberTasks, key: VectorKey) -> list[Form]:
        def choice() -> Task:
            part = numbers.part
            return decoys.vector_choice(part, key, numbers.seed, self.name, _credited(part)).noting(*_not_offered(part))

        return [lambda: numbers.one_entry(key, self.name), choice]

    def matching(self, options: OptionTasks) -> Task:
        instruction = "Only one item is wanted here. Choose the option that matches it."
        return _all_or_nothing(options.choices(instruction), options)

    def ordering(self, options: OptionTasks) -> Task:
        return _all_or_nothing(options.typed_in_order(self.name, _right_spellings), options)

    def selection_forms(self, options: SelectionTasks) -> list[Form]:
        def typed() -> Task:
            task = _all_or_nothing(options.typed(self.name, "All must be right.", _right_spellings), options)
            lost = "one slip earns no part marks, which Canvas cannot give"
            return task.noting(lost) if options.forgives_a_slip else task

        cost = Fraction(-1, len(options.right_ticks))  # Canvas takes a right tick's share for each wrong one
        return [lambda: options.ticks(lambda _: cost), typed]

    def items(self, question: Question, tasks: Sequence[Task]) -> list[QuizItem]:
        return [item for task in tasks for item in item_per_box(question, task)]

    def item_changes(self, items: Sequence[QuizItem]) -> Iterator[Change]:
        return self._split(items, "each holds one answer")

    def write_quiz(self, quiz: Quiz, items: Iterable[WrittenItem], stream: IO[bytes], scratch: IO[bytes]) -> None:
        with open_package(stream) as package:
            spool = Spool(scratch)
            for item in items:
                spool.add(item)
                package.add_media(item.files)
            # Canvas ignores the settings unless their folder is named like the quiz.
            folder = quiz.identifier
            questions = spool.filled(self._document(quiz, "quiz.xml", items=spool.stand_in))
            package.add(f"{folder}/{folder}.xml", questions, spool.size)
            package.add(f"{folder}/assessment_meta.xml", self._document(quiz, "meta.xml", page=CanvasPage()))
            package.add("imsmanifest.xml", self._document(quiz, "manifest.xml", media=package.media))

    @classmethod
    def filters(cls) -> dict[str, Callable[..., object]]:
        return super().filters() | {"without_credit": _without_credit, "ends": _ends}


def rescaling(value: Fraction, margin: Fraction) -> int:
    """The power of 1000 by which an answer must be multiplied to survive the entry box's rounding."""

    def survives(scale: int) -> bool:
        if margin:
            return margin.numerator * scale >= _LEAST_MARGIN * margin.denominator
        return (value * scale).denominator == 1

    factor = 1
    while not survives(factor * 10**PLACES):
        factor *= 1000
    return factor


def _ends(band: Band) -> tuple[str, str]:
    """The least and the greatest answer that Canvas should accept.

    New Quizzes' reader subtracts in floating point, which can shrink a margin past an answer at the band's end. So
    the ends move out: by more than that error, and by too little to let in another number of four places.
    """
    with localcontext(bands.WIDE):
        slack = max(_LEAST_SLACK, _RELATIVE_SLACK * abs(band.centre)) if band.margin else 0
        return bands.plain(band.centre - band.margin - slack), bands.plain(band.centre + band.margin + slack)


def _right_spellings(labels: Sequence[str], answers: Sequence[ListAnswer]) -> list[Alternative]:
    """Canvas treats every listed spelling as a right answer."""
    return spelled_out(labels, [each for each in answers if each.credit == FULL])


def _all_or_nothing(task: Task, options: OptionTasks) -> Task:
    """Notes the mistakes whose part marks are lost, since the template credits only the key."""
    return task.noting(*(_no_part_marks(each) for each in task.part.mistakes if options.credit(positions(each))))


def _credited(part: Part) -> list[Mistake]:
    return [mistake for mistake in part.mistakes if mistake.credit]


def _no_part_marks(mistake: Mistake) -> str:
    return f"the mistake {mistake.name} earns no part marks, which Canvas cannot give"


def _not_offered(part: Part) -> list[str]:
    return [
        f"the mistake {each.name} is not offered, since Canvas cannot give its part marks" for each in _credited(part)
    ]


def _without_credit(part: Part) -> Part:
    """So that feedback promises no part marks."""
    mistakes = tuple(msgspec.structs.replace(mistake, credit=NOTHING) for mistake in part.mistakes)
    return msgspec.structs.replace(part, mistakes=mistakes)
