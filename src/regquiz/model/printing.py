"""Answers as solutions print them and as a student would type them."""

from collections.abc import Sequence
from fractions import Fraction

from regquiz import parsing
from regquiz.decimals import to_figures, to_places
from regquiz.model.keys import (
    FormulaKey,
    MatchingKey,
    Mistake,
    NumericKey,
    OptionKey,
    SelectionKey,
    Tolerance,
    VectorKey,
    WrittenKey,
)
from regquiz.model.paper import Part, Question
from regquiz.parsing import DecimalMark

NONE_OF_THESE = "none"


def shown(value: Fraction, tolerance: Tolerance) -> str:
    """With one digit more than students are asked for, so that it is well inside its own range."""
    if value.denominator == 1:
        return str(value.numerator)
    unit, digits = tolerance.precision()
    if unit == "figures":
        return to_figures(value, digits + 1)
    text = to_places(value, digits + 1 if unit == "places" else 12)
    if Fraction(text) == value:
        return text.rstrip("0")
    return text if unit == "places" else str(value)


def accepted_range(value: Fraction, tolerance: Tolerance) -> tuple[str, str]:
    """Both ends, rounded inwards so that each printed end is itself accepted."""
    margin = tolerance.around(value)
    if not margin:
        return shown(value, tolerance), shown(value, tolerance)
    places = Tolerance(absolute=margin).precision()[1] + 2
    scale = 10**places
    low, high = -((margin - value) * scale // 1), (value + margin) * scale // 1
    return to_figures(Fraction(low, scale), 40), to_figures(Fraction(high, scale), 40)


def typed(part: Part, mistake: Mistake | None = None, decimal: DecimalMark = "auto") -> list[str]:
    """The text for each of a part's boxes that gives the right answer, or else that mistake."""
    key = part.key
    if isinstance(key, WrittenKey):
        return [part.solution]
    if isinstance(key, FormulaKey):
        return [parsing.to_text(mistake.formula if mistake and mistake.formula else key.formula)]
    if isinstance(key, OptionKey):
        return typed_options(key, [int(value) for value in mistake.values] if mistake else key.answer)
    return typed_numbers(key, mistake.values if mistake else key.values, decimal)


def typed_options(key: OptionKey, positions: Sequence[int]) -> list[str]:
    labels = [key.options[position].label for position in positions]
    if isinstance(key, MatchingKey):
        return labels
    return [NONE_OF_THESE if isinstance(key, SelectionKey) and not labels else "; ".join(labels)]


def typed_numbers(key: NumericKey, values: Sequence[Fraction], decimal: DecimalMark = "auto") -> list[str]:
    point, comma = (",", "; ") if decimal == "comma" else (".", ", ")
    cells = [shown(value, key.tolerance).replace(".", point) for value in values]
    if not isinstance(key, VectorKey):
        return cells
    width = key.shape[-1]
    rows = [f"({comma.join(cells[start : start + width])})" for start in range(0, len(cells), width)]
    return rows if len(key.shape) == 1 else [f"({comma.join(rows)})"]


def right_answers(question: Question, decimal: DecimalMark = "auto") -> dict[str, str]:
    return {
        box: text
        for part in question.parts
        for box, text in zip(question.boxes(part), typed(part, decimal=decimal), strict=True)
    }


def numbers_latex(key: NumericKey, values: Sequence[Fraction]) -> str:
    """A number, a row of numbers in brackets, or a matrix."""
    cells = [shown(value, key.tolerance) for value in values]
    if isinstance(key, VectorKey) and len(key.shape) == 2:
        width = key.shape[1]
        return matrix_latex([cells[start : start + width] for start in range(0, len(cells), width)])
    return cells[0] if len(cells) == 1 else "(" + ", ".join(cells) + ")"


def matrix_latex(rows: Sequence[Sequence[str]]) -> str:
    return r"\begin{pmatrix}" + r" \\ ".join(" & ".join(row) for row in rows) + r"\end{pmatrix}"


def marks_text(marks: Fraction) -> str:
    """At most two decimal places. Totals are summed exactly and rounded only here."""
    return str(marks.numerator) if marks.denominator == 1 else to_places(marks, 2).rstrip("0").rstrip(".")
