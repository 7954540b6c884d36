"""Moodle's questions, and Moodle XML. A variant is one cloze question, whose fields are marked one by one."""

import base64
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import IO

from regquiz.decimals import marks_text
from regquiz.exports.lms import decoys
from regquiz.exports.lms.cloze import cloze_field, weight_per_mark
from regquiz.exports.lms.containers import Spool
from regquiz.exports.lms.moodle_pages import MoodlePage
from regquiz.exports.lms.numbers import NumberTasks, table_headings, vector_headings
from regquiz.exports.lms.options import OptionTasks, SelectionTasks
from regquiz.exports.lms.pages import LmsPage
from regquiz.exports.lms.spellings import with_wildcards
from regquiz.exports.lms.tasks import Change, Form, QuizItem, Task, item_per_box
from regquiz.exports.lms.writer import ItemPlace, ItemXml, Quiz, Writer, WrittenItem
from regquiz.kinds import FULL, TableKey, VectorKey
from regquiz.kinds.selection import selection_credit
from regquiz.model.exam import Settings
from regquiz.model.paper import Question


class MoodleQuestions(Writer):
    """How Moodle asks each thing, whichever file takes the questions there."""

    name, page = "Moodle", MoodlePage

    def table(self, numbers: NumberTasks, key: TableKey) -> Task:
        changes = (
            f"the mistake {each.name} earns less than on paper in variants where another has the same entries"
            for each in numbers.part.mistakes
            if numbers.shortfall(each)
        )
        return numbers.all_entries(table_headings(key)).noting(*changes)

    def vector_forms(self, numbers: NumberTasks, key: VectorKey) -> list[Form]:
        def every_entry() -> Task | None:
            if not all(map(numbers.is_telling, range(len(key.values)))):
                return None
            change = "each entry earns its share of the marks, where regquiz wants all of them right"
            return numbers.all_entries(vector_headings(key)).noting(change)

        return [
            every_entry,
            lambda: numbers.one_entry(key, self.name),
            lambda: decoys.vector_choice(numbers.part, key, numbers.seed, self.name),
        ]

    def ordering(self, options: OptionTasks) -> Task:
        return options.typed_in_order(self.name, with_wildcards)

    def selection_forms(self, options: SelectionTasks) -> list[Form]:
        answer, count = options.key.answer, len(options.key.options)

        def wrong_tick(at: int) -> Fraction:
            """What it would cost on paper, beside the right ones."""
            return selection_credit(answer, (*answer, at), count)[0] - 1 if answer and at < count else -FULL

        scoring = "One slip earns half marks." if options.forgives_a_slip else "All must be right."
        return [lambda: options.ticks(wrong_tick), lambda: options.typed(self.name, scoring, with_wildcards)]

    def items(self, question: Question, tasks: Sequence[Task]) -> list[QuizItem]:
        """Cloze has no essay field."""
        essays = [item for task in tasks if task.part.key.needs_marker for item in item_per_box(question, task)]
        fields = tuple(task for task in tasks if not task.part.key.needs_marker)
        marks = sum((task.part.marks for task in fields), Fraction(0))
        return [QuizItem(question, fields, marks), *essays] if fields else essays

    def item_changes(self, items: Sequence[QuizItem]) -> Iterator[Change]:
        return self._split(items, "written answers need their own")


class MoodleXml(MoodleQuestions):
    """It fills a question bank, and makes no quiz."""

    suffix, folder = ".xml", "lms/moodle"

    def item_changes(self, items: Sequence[QuizItem]) -> Iterator[Change]:
        yield from super().item_changes(items)
        first = items[0]
        weight = weight_per_mark(first) * first.marks
        if weight != first.marks and not first.is_essay:
            text = (
                f"its boxes share {marks_text(weight)} points, since cloze weights in Moodle XML are whole numbers."
                f" Set its mark in the quiz to {marks_text(first.marks)}."
            )
            yield Change(text, first.question.label)

    def settings_changes(self, settings: Settings) -> Iterator[Change]:
        yield Change(
            "This file makes no quiz, and a new quiz allows any number of attempts and is out of 10. A file ending in"
            " .mbz restores as a finished quiz."
        )
        if settings.instructions:
            text = " ".join(settings.instructions.split())
            yield Change(f"The exam's instructions are not in the file. Put them in the quiz's description: {text}")
        if settings.duration:
            yield Change(f"The time limit is not in the file. Set the quiz's to {settings.duration} minutes.")

    def write_quiz(self, quiz: Quiz, items: Iterable[WrittenItem], stream: IO[bytes], scratch: IO[bytes]) -> None:
        spool = Spool(scratch)
        for item in items:
            spool.add(item)
        stream.writelines(spool.filled(self._document(quiz, "quiz.xml", items=spool.stand_in)))

    def _item_xml(self, item: QuizItem, place: ItemPlace, page: LmsPage, render: Callable[..., str]) -> ItemXml:
        """Each field of the XML embeds its own files."""
        return render(page=MoodlePage(item.question), solution_page=MoodlePage(item.question)), {}

    @classmethod
    def filters(cls) -> dict[str, Callable[..., object]]:
        return super().filters() | {
            "base64": lambda data: base64.b64encode(data).decode(),
            "cloze": lambda *arguments: cloze_field(*arguments).source,
            "points_per_mark": weight_per_mark,
        }
