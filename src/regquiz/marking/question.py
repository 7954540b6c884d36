"""Marking a question part by part, so that later parts can follow through from earlier ones."""

from collections.abc import Mapping, Sequence

from regquiz.marking.follow_through import Earlier
from regquiz.marking.formulas import mark_formula
from regquiz.marking.mark import BoxMark, Mark
from regquiz.marking.numbers import mark_numbers
from regquiz.marking.options import mark_options
from regquiz.marking.reading import set_aside
from regquiz.model.keys import FormulaKey, NumericKey, OptionKey
from regquiz.model.paper import Part, Question
from regquiz.parsing import DecimalMark, is_blank


def mark_question(question: Question, answers: Mapping[str, str], decimal: DecimalMark = "auto") -> list[Mark]:
    """A mark for each part, in order. `answers` has the typed text by box name; a missing box is blank."""
    earlier = Earlier(letters={part.name: question.letter(part.name) for part in question.parts})
    return [
        mark_part(part, [answers.get(box, "") for box in question.boxes(part)], decimal, earlier)
        for part in question.parts
    ]


def mark_part(part: Part, texts: Sequence[str], decimal: DecimalMark = "auto", earlier: Earlier | None = None) -> Mark:
    key, earlier = part.key, earlier or Earlier()
    if isinstance(key, NumericKey):
        return mark_numbers(part, key, texts, decimal, earlier)
    if isinstance(key, OptionKey):
        return mark_options(part, key, texts, decimal, earlier)
    (text,) = texts
    if isinstance(key, FormulaKey):
        return mark_formula(part, key, text, decimal)
    written = BoxMark(text, "review", reason="A written answer: a person marks it from the rubric.")
    return Mark((set_aside(text) if is_blank(text) else written,), part.marks)
