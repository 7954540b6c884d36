"""The "read as" line. The reader is never told the answer, so this gives nothing away."""

from collections.abc import Sequence
from typing import TypeVar

import msgspec
from flask import abort, request
from markupsafe import Markup

from regquiz.model.numbering import Numbering
from regquiz.model.paper import Paper, Part, Question
from regquiz.parsing import DecimalMark, Unreadable, is_blank
from regquiz.render.html import render
from regquiz.render.markup import mathml

T = TypeVar("T")


def decoded(kind: type[T]) -> T:
    """The current request's JSON."""
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        abort(400, "The request was not understood. Reload the page.")


def parts_by_box(questions: Sequence[Question]) -> dict[str, Part]:
    return {box: part for question in questions for part in question.parts for box in question.boxes(part)}


def readings(questions: Sequence[Question], decimal: DecimalMark = "auto") -> dict[str, dict[str, object]]:
    """The reply to a request that holds texts by box number. Nothing is stored."""
    texts, numbers = decoded(dict[str, str]), Numbering(Paper(tuple(questions))).numbers
    parts = {numbers[box]: part for box, part in parts_by_box(questions).items()}
    if not texts.keys() <= parts.keys():
        abort(404, "There is no such answer box.")
    return {number: _reading(parts[number], text, decimal) for number, text in texts.items()}


def is_readable(part: Part, text: str, decimal: DecimalMark) -> bool:
    try:
        return is_blank(text) or part.key.read(text, decimal) is not None
    except Unreadable:
        return False


def _reading(part: Part, text: str, decimal: DecimalMark) -> dict[str, object]:
    if is_blank(text):
        return {"readable": True, "html": ""}
    try:
        latex = part.key.read(text, decimal).latex
    except Unreadable as problem:
        return {"readable": False, "html": render("web/reading.html", problem=str(problem).rstrip("."))}
    return {"readable": True, "html": latex and render("web/reading.html", problem="", maths=Markup(mathml(latex)))}
