"""Typed answers and a frozen key in, marks out, in exact arithmetic. Exams and practice both mark here."""

from regquiz.marking.mark import BoxMark, Mark, Verdict
from regquiz.marking.question import mark_part, mark_question
from regquiz.marking.reading import read_box

__all__ = ["BoxMark", "Mark", "Verdict", "mark_part", "mark_question", "read_box"]
