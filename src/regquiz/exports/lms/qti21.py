"""A QTI 2.1 package. A player runs the scoring rules that it is given, so most parts are marked as on paper."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from html import escape, unescape
from typing import IO

from markupsafe import Markup

from regquiz.exports.lms import bands
from regquiz.exports.lms.containers import open_package
from regquiz.exports.lms.numbers import NumberTasks, table_headings, vector_headings
from regquiz.exports.lms.options import NONE_OPTION, OptionTasks, SelectionTasks, option_text
from regquiz.exports.lms.pages import LmsPage, is_tall
from regquiz.exports.lms.tasks import Band, Form, ListAnswer, ListBox, NumberBox, QuizItem, Task
from regquiz.exports.lms.writer import Quiz, Writer, WrittenItem
from regquiz.kinds import FULL, Mistake, TableKey, VectorKey
from regquiz.model.paper import Question
from regquiz.render.markup import mathml

_SLACK = Decimal("1.000001")
_CELL_STYLE = re.compile(r'(<t[dh]) style="text-align: (\w+);"')
_LIST_START = re.compile(r'<ol start="\d+"')
_LINK_TITLE = re.compile(r'(<a href="[^"]*") title="[^"]*"')
_TAG_WITH_ATTRIBUTES = re.compile(r"<m\w+ [^>]*>")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_LENGTHS = {"lspace", "rspace", "width", "height", "depth", "minsize", "maxsize"}
_OF_MSTYLE = {"displaystyle", "scriptlevel"}


class QtiPage(LmsPage):
    """Restricted XHTML with MathML."""

    links = "media/"
    table = "<table>"
    boxes_style = figure_style = ""

    def option(self, text: str) -> Markup:
        """QTI allows no styles, but a paragraph has margins."""
        return self.block(text) if is_tall(text) else self.inline(text)

    def _maths(self, latex: str, display: bool) -> str:
        return _strict_mathml(latex, display)

    def _finish(self, html: str) -> str:
        """Replaces or drops the attributes that Markdown writes and QTI does not allow."""
        if '="' not in html:
            return html
        return _LINK_TITLE.sub(r"\1", _LIST_START.sub("<ol", _CELL_STYLE.sub(r'\1 align="\2"', html)))


class Qti21(Writer):
    name, suffix, folder = "QTI 2.1", ".zip", "lms/qti21"
    page = QtiPage

    def table(self, numbers: NumberTasks, key: TableKey) -> Task:
        top_ups = tuple(_top_up(numbers, each) for each in numbers.part.mistakes if numbers.shortfall(each))
        return replace(numbers.all_entries(table_headings(key)), top_ups=top_ups)

    def vector_forms(self, numbers: NumberTasks, key: VectorKey) -> list[Form]:
        def box(at: int) -> NumberBox:
            wrong = (
                bands.band(each.values[at], numbers.tolerance.around(each.values[at]), each.credit, each.feedback)
                for each in numbers.part.mistakes
            )
            return NumberBox((bands.band(key.values[at], numbers.margins[at], FULL), *wrong))

        def whole() -> Task:
            entries = range(len(key.values))
            instruction = f"Give each entry {numbers.tolerance.phrase()}. All must be right."
            boxes, changes = tuple(map(box, entries)), numbers.changes(entries)
            return Task(numbers.part, instruction, boxes, grid=vector_headings(key), whole=True, changes=changes)

        return [whole]

    def ordering(self, options: OptionTasks) -> Task:
        texts, length = tuple(map(option_text, options.key.options)), len(options.key.answer)
        instruction = f"Put {'them' if length == len(texts) else f'{length} of them'} in order."
        return Task(options.part, instruction, (ListBox(texts, tuple(options.answers()), length),))

    def selection_forms(self, options: SelectionTasks) -> list[Form]:
        def whole() -> Task:
            texts = tuple(map(option_text, options.key.options))
            none_ticked = (len(texts),)
            ticked = tuple(
                ListAnswer(each.positions or none_ticked, each.credit, each.feedback) for each in options.answers()
            )
            return Task(options.part, options.key.how_to_answer(), (ListBox((*texts, NONE_OPTION), ticked),))

        return [whole]

    def items(self, question: Question, tasks: Sequence[Task]) -> list[QuizItem]:
        return [QuizItem(question, tuple(tasks), question.marks)]

    def write_quiz(self, quiz: Quiz, items: Iterable[WrittenItem], stream: IO[bytes], scratch: IO[bytes]) -> None:
        members: list[dict[str, tuple[str, ...]]] = [{} for _ in quiz.groups]
        with open_package(stream) as package:
            for item in items:
                package.add(f"{item.identifier}.xml", [item.xml])
                package.add_media(item.files)
                members[item.group][item.identifier] = tuple(item.files)
            package.add("test.xml", self._document(quiz, "test.xml", members=members, page=QtiPage()))
            package.add("imsmanifest.xml", self._document(quiz, "manifest.xml", members=members))

    @classmethod
    def filters(cls) -> dict[str, Callable[..., object]]:
        """Players compare in floating point, so a band's ends get a little slack."""
        return super().filters() | {"with_slack": lambda margin: bands.plain(bands.WIDE.multiply(margin, _SLACK))}


def _top_up(numbers: NumberTasks, mistake: Mistake) -> tuple[Band, ...]:
    """Bands that recognise the whole of a mistake, and give the credit that its boxes fall short by."""

    def band(at: int) -> Band:
        right, margin, value = numbers.key.values[at], numbers.margins[at], mistake.values[at]
        if mistake not in numbers.wrong[at]:
            return bands.band(right, margin, numbers.shortfall(mistake))
        clear_of_key = abs(value - right) - margin
        return bands.band(value, min(numbers.tolerance.around(value), clear_of_key), numbers.shortfall(mistake))

    return tuple(map(band, range(len(numbers.key.values))))


@lru_cache(maxsize=8192)
def _strict_mathml(latex: str, display: bool) -> str:
    """MathML 2, which QTI 2.1 prescribes, from the MathML Core that our pages use."""
    markup = _TAG_WITH_ATTRIBUTES.sub(lambda match: _strict_tag(match[0]), mathml(latex, display))
    if latex.startswith(r"\displaystyle"):  # MathML 2 allows that attribute only on a style
        markup = re.sub(r"(<math[^>]*>)(.*)(</math>)", r'\1<mstyle displaystyle="true">\2</mstyle>\3', markup)
    markup = re.sub(r"&\w+;", lambda match: escape(unescape(match[0])), markup)  # XML knows no &ApplyFunction;
    return markup.replace("<math", '<math xmlns="http://www.w3.org/1998/Math/MathML"', 1)


@lru_cache(maxsize=1024)
def _strict_tag(tag: str) -> str:
    name, kept = tag[1:].split()[0], {}
    for attribute, value in _ATTRIBUTE.findall(tag):
        if attribute == "style":  # QTI has no CSS
            if name == "mtd" and (side := re.search(r"text-align: *(?:-webkit-)?(left|right)", value)):
                kept["columnalign"] = side[1]
        elif attribute in _LENGTHS:
            kept[attribute] = "0em" if value == "0" else value
        elif attribute not in _OF_MSTYLE or name == "mstyle":
            kept[attribute] = value
    attributes = "".join(f' {attribute}="{value}"' for attribute, value in kept.items())
    return f"<{name}{attributes}/>" if tag.endswith("/>") else f"<{name}{attributes}>"
