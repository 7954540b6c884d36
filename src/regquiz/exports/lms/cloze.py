"""A box as a field of Moodle's cloze question: a small question of its own, placed in the text of a larger one."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, assert_never

from markupsafe import Markup

from regquiz.decimals import to_places
from regquiz.exports.lms.bands import plain
from regquiz.exports.lms.moodle_pages import MoodlePage
from regquiz.exports.lms.tasks import Box, ChoiceBox, EssayBox, ListBox, NumberBox, QuizItem, Task, TextBox, TickBox
from regquiz.kinds import NOTHING

MOST_WEIGHT = 10_000  # Moodle stores a mark in five digits
# A box is as wide as its longest stored answer, so each gets a long one that earns nothing.
_LONG_NUMBER = "-9876543210.123"
_UNPROTECTED = re.compile(r"~|\\\Z")


class ClozeAnswer(NamedTuple):
    """`feedback` is HTML, and so is an option's `text`. Only a number has a `tolerance`."""

    credit: Fraction
    text: str
    feedback: str = ""
    tolerance: str = ""


@dataclass(frozen=True)
class ClozeField:
    kind: str  # Moodle's name for it, such as NUMERICAL
    marks: Fraction
    weight: int  # stands for the marks in `source`, which allows only whole numbers
    answers: list[ClozeAnswer]

    @property
    def source(self) -> Markup:
        """As it is written in a question's text."""
        return Markup(f"{{{self.weight}:{self.kind}:{'~'.join(map(self._written, self.answers))}}}")

    def _written(self, answer: ClozeAnswer) -> str:
        is_right_tick = self.kind == "MULTIRESPONSE" and answer.credit > 0  # Moodle shares the credit among these
        credit = "=" if is_right_tick or answer.credit == 1 else f"%{_percentage(answer.credit)}%"
        text = f"{answer.text}:{answer.tolerance}" if answer.tolerance else _escape(answer.text)
        return credit + text + (answer.feedback and f"#{_escape(answer.feedback)}")


def weight_per_mark(item: QuizItem) -> Fraction:
    """What makes every box's marks a whole number, if Moodle can store that much."""
    scale = math.lcm(*(task.box_marks.denominator for task in item.tasks))
    return min(Fraction(scale), MOST_WEIGHT / item.marks)


def cloze_field(box: Box, task: Task, item: QuizItem, page: MoodlePage) -> ClozeField:
    kind, answers = _answers(box, task, page)
    return ClozeField(kind, task.box_marks, max(1, round(weight_per_mark(item) * task.box_marks)), answers)


def cloze_fields(item: QuizItem, page: MoodlePage) -> dict[tuple[str, int], ClozeField]:
    """By part and position, in the order of the question's text."""
    return {
        (task.part.name, at): cloze_field(box, task, item, page)
        for task in item.tasks
        for at, box in enumerate(task.boxes)
    }


def _answers(box: Box, task: Task, page: MoodlePage) -> tuple[str, list[ClozeAnswer]]:
    """The kind of field, and its answers."""
    match box:
        case NumberBox():
            answers = [
                ClozeAnswer(each.credit, plain(each.centre), page.popover(each.feedback), plain(each.margin))
                for each in box.bands
            ]
            return "NUMERICAL", [*answers, ClozeAnswer(NOTHING, _LONG_NUMBER, tolerance="0")]
        case TextBox():
            answers = [ClozeAnswer(each.credit, each.text, page.popover(each.feedback)) for each in box.alternatives]
            longest = max(box.width, 8, *(len(each.text) for each in answers))
            return "SHORTANSWER", [*answers, ClozeAnswer(NOTHING, "_" * longest)]
        case ChoiceBox() if task.captions:  # an item to match, which gets a dropdown
            return "MULTICHOICE", [
                ClozeAnswer(each.credit, page.in_dropdown(each.text), page.popover(each.feedback))
                for each in box.alternatives
            ]
        case ChoiceBox() | TickBox():
            return "MULTICHOICE_V" if isinstance(box, ChoiceBox) else "MULTIRESPONSE", [
                ClozeAnswer(each.credit, str(page.option(each.text)), page.in_field(each.feedback))
                for each in box.alternatives
            ]
        case ListBox() | EssayBox():
            raise TypeError(f"cloze has no {box.kind} field")
        case _:
            assert_never(box)


def _percentage(credit: Fraction) -> str:
    return to_places(100 * credit, 5).rstrip("0").rstrip(".") if credit else "0"


def _escape(html: str) -> str:
    r"""Moodle decodes entities once, then drops the backslash from \} and \#.

    Later releases end an option at the # of an entity, so that one is escaped too.
    """
    # No backslash can protect a tilde, and a final one would protect the separator after it.
    if "~" in html or html.endswith("\\"):
        html = _UNPROTECTED.sub(lambda match: f"&#{ord(match[0])};", html)
    return html.replace("&", "&amp;").replace("}", r"\}").replace("#", r"\#")
