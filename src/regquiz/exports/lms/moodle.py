"""Moodle XML. A variant is one cloze question, whose fields sit inside its HTML and are marked one by one."""

import base64
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import IO, assert_never

from markupsafe import Markup

from regquiz.decimals import marks_text, to_places
from regquiz.exports.lms import decoys
from regquiz.exports.lms.bands import plain
from regquiz.exports.lms.containers import Spool
from regquiz.exports.lms.numbers import NumberTasks, table_headings, vector_headings
from regquiz.exports.lms.options import OptionTasks, SelectionTasks
from regquiz.exports.lms.pages import LmsPage
from regquiz.exports.lms.tasks import (
    Box,
    Change,
    ChoiceBox,
    EssayBox,
    Form,
    ListBox,
    NumberBox,
    QuizItem,
    Task,
    TextBox,
    TickBox,
    item_per_box,
)
from regquiz.exports.lms.writer import Quiz, Writer, WrittenItem
from regquiz.kinds import FULL, TableKey, VectorKey
from regquiz.kinds.selection import selection_credit
from regquiz.model.exam import Settings
from regquiz.model.paper import Question
from regquiz.render.markup import FIGURE

MOST_WEIGHT = 10_000  # Moodle stores a mark in five digits
# A box is as wide as its longest stored answer, so each gets a long one that earns nothing.
_LONG_NUMBER = "-9876543210.123"
_ESCAPES = str.maketrans({"&": "&amp;", "}": r"\}", "#": r"\#"})
_HIDE_BRACES = str.maketrans("{}", "\ufdd0\ufdd1")
_ESCAPE_BRACES = str.maketrans({"{": "&#123;", "}": "&#125;", "\ufdd0": "{", "\ufdd1": "}"})
# What Moodle would turn into a picture, as in len(y). Its last sign is written as an entity.
_EMOTICON = re.compile(
    r"(\((?:[ynh ]|yes|no|heart|grr|martin)|[:;][-o]?|[8B^]-)(\)+)|(:(?=\()|[:8PVx|;]-)([(|/.\[\]DIOPXop]\)*)"
)


class Moodle(Writer):
    name, suffix, folder = "Moodle", ".xml", "lms/moodle"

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
        return options.typed_in_order(self.name)

    def selection_forms(self, options: SelectionTasks) -> list[Form]:
        answer, count = options.key.answer, len(options.key.options)

        def wrong_tick(at: int) -> Fraction:
            """What it would cost on paper, beside the right ones."""
            return selection_credit(answer, (*answer, at), count)[0] - 1 if answer and at < count else -FULL

        scoring = "One slip earns half marks." if options.forgives_a_slip else "All must be right."
        return [lambda: options.ticks(wrong_tick), lambda: options.typed(self.name, scoring)]

    def items(self, question: Question, tasks: Sequence[Task]) -> list[QuizItem]:
        """Cloze has no essay field."""
        essays = [item for task in tasks if task.part.key.needs_marker for item in item_per_box(question, task)]
        fields = tuple(task for task in tasks if not task.part.key.needs_marker)
        marks = sum((task.part.marks for task in fields), Fraction(0))
        return [QuizItem(question, fields, marks), *essays] if fields else essays

    def item_changes(self, items: Sequence[QuizItem]) -> Iterator[Change]:
        yield from self._split(items, "written answers need their own")
        first = items[0]
        weight = _weight_per_mark(first) * first.marks
        if weight != first.marks and not first.tasks[0].part.key.needs_marker:
            text = (
                f"Moodle shows it as out of {marks_text(weight)}, since cloze weights are whole numbers."
                f" Set its mark in the quiz to {marks_text(first.marks)}."
            )
            yield Change(text, first.question.label)

    def settings_changes(self, settings: Settings) -> Iterator[Change]:
        """The file fills a question bank, and makes no quiz."""
        if settings.instructions:
            text = " ".join(settings.instructions.split())
            yield Change(f"The exam's instructions are not in the file. Put them in the quiz's description: {text}")
        if settings.duration:
            yield Change(f"The time limit is not in the file. Set the quiz's to {settings.duration} minutes.")

    def write_quiz(self, quiz: Quiz, items: Iterable[WrittenItem], stream: IO[bytes], scratch: IO[bytes]) -> None:
        spool = Spool(scratch)
        for item in items:
            spool.add(item)
        stream.writelines(self._document(quiz, "quiz.xml", items=spool.items))

    def _item_xml(self, question: Question, render: Callable[..., str]) -> tuple[str, dict[str, bytes]]:
        """Each field of the XML embeds its own files."""
        return render(page=MoodlePage(question), solution_page=MoodlePage(question)), {}

    @classmethod
    def filters(cls) -> dict[str, Callable[..., object]]:
        return super().filters() | {"base64": lambda data: base64.b64encode(data).decode(), "cloze": _cloze_field}


class MoodlePage(LmsPage):
    links = "@@PLUGINFILE@@/"

    @property
    def data_name(self) -> str:
        """Each question has a folder of its own."""
        assert self._question
        return re.sub(r"[^A-Za-z0-9_.-]", "-", self._question.data_name)

    def _maths(self, latex: str, display: bool) -> str:
        return super()._maths(latex, display).translate(_HIDE_BRACES)

    def _finish(self, html: str) -> str:
        """A brace outside maths could be taken for a cloze field, or make the maths filter show tags as text."""
        pieces = re.split(r"(<[^>]*>)", html.translate(_ESCAPE_BRACES))
        pieces[::2] = [_EMOTICON.sub(_without_emoticon, text) for text in pieces[::2]]
        return "".join(pieces)


def _without_emoticon(match: re.Match[str]) -> str:
    return (match[1] or match[3]) + "".join(f"&#{ord(sign)};" for sign in match[2] or match[4])


def _weight_per_mark(item: QuizItem) -> Fraction:
    """Weights must be whole numbers."""
    scale = math.lcm(*((task.part.marks / len(task.boxes)).denominator for task in item.tasks))
    return min(Fraction(scale), MOST_WEIGHT / item.marks)


def _cloze_field(box: Box, task: Task, item: QuizItem, page: MoodlePage) -> Markup:
    def html(text: str) -> str:
        # A link inside a field is dead, so a figure there gives way to its description.
        return _escape(str(page.inline(FIGURE.sub(r"\g<alt>", text))))

    match box:
        case NumberBox():
            kind = "NUMERICAL"
            answers = [(each.credit, f"{plain(each.centre)}:{plain(each.margin)}", each.feedback) for each in box.bands]
            answers.append((Fraction(0), f"{_LONG_NUMBER}:0", ""))
        case TextBox():
            kind = "SHORTANSWER"
            answers = [(each.credit, each.text, each.feedback) for each in box.alternatives]
            answers.append((Fraction(0), "_" * max(box.width, 8), ""))
        case ChoiceBox():
            kind = "MULTICHOICE" if task.captions else "MULTICHOICE_V"
            answers = [(each.credit, html(each.text), each.feedback) for each in box.alternatives]
        case TickBox():
            kind = "MULTIRESPONSE"  # Moodle shares the credit among the right ones
            answers = [
                (Fraction(1) if each.credit > 0 else each.credit, html(each.text), each.feedback)
                for each in box.alternatives
            ]
        case ListBox() | EssayBox():
            raise TypeError(f"cloze has no {box.kind} field")
        case _:
            assert_never(box)
    weight = max(1, round(_weight_per_mark(item) * task.part.marks / len(task.boxes)))
    alternatives = (_credit(credit) + text + (note and f"#{html(note)}") for credit, text, note in answers)
    return Markup(f"{{{weight}:{kind}:{'~'.join(alternatives)}}}")


def _credit(credit: Fraction) -> str:
    return "=" if credit == 1 else f"%{to_places(100 * credit, 5).rstrip('0').rstrip('.')}%"


def _escape(html: str) -> str:
    r"""Moodle decodes entities once, then drops the backslash from \} and \#.

    Later releases end an option at the # of an entity, so that one is escaped too.
    """
    # No backslash can protect a tilde, and a final one would protect the separator after it.
    html = re.sub(r"~|\\\Z", lambda match: f"&#{ord(match[0])};", html)
    return html.translate(_ESCAPES)
