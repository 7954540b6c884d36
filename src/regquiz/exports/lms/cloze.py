"""Moodle's cloze fields, which sit inside a question's HTML."""

import math
import re
from fractions import Fraction

from markupsafe import Markup

from regquiz.decimals import to_places
from regquiz.exports.lms.bands import plain
from regquiz.exports.lms.pages import MoodlePage
from regquiz.exports.lms.tasks import Box, ChoiceBox, Item, NumberBox, Task, TextBox, TickBox
from regquiz.render.markup import FIGURE

MOST_WEIGHT = 10_000  # Moodle stores a mark in five digits
# A box is as wide as its longest stored answer, so each gets a long one that earns nothing.
_LONG_NUMBER = "-9876543210.123"
_ESCAPES = str.maketrans({"&": "&amp;", "}": r"\}", "#": r"\#"})


def weight_per_mark(item: Item) -> Fraction:
    """Weights must be whole numbers."""
    scale = math.lcm(*((task.part.marks / len(task.boxes)).denominator for task in item.tasks))
    return min(Fraction(scale), MOST_WEIGHT / item.marks)


def field(box: Box, task: Task, item: Item, page: MoodlePage) -> Markup:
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
        case _:
            assert isinstance(box, TickBox)
            kind = "MULTIRESPONSE"  # Moodle shares the credit among the right ones
            answers = [
                (Fraction(1) if each.credit > 0 else each.credit, html(each.text), each.feedback)
                for each in box.alternatives
            ]
    weight = max(1, round(weight_per_mark(item) * task.part.marks / len(task.boxes)))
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
