"""Marks that a person gives: how they are written, and what they earn."""

import re
from collections.abc import Sequence
from fractions import Fraction

from regquiz.collect.records import Written
from regquiz.decimals import marks_text
from regquiz.errors import RegquizError
from regquiz.grading.queries import Listed
from regquiz.model.paper import Part
from regquiz.parsing import DecimalMark, Unreadable, is_blank
from regquiz.store.entries import Award, Decision

_PRINTED_MARKS = Fraction(1, 200)  # marks are printed to two places, so 0.67 means all of 2/3
_TERMS = re.compile(r"(?:(?:^| *\+ *)(?:\d{1,4}(?:[.,]\d{0,15})?|[.,]\d{1,15}))+", re.ASCII)


def rubric_credit(part: Part, points: Sequence[Fraction | int]) -> Fraction:
    """The share of a part's marks earned, from the share earned of each point of its rubric."""
    marks = sum((share * value for share, (value, _) in zip(points, part.mark_scheme(), strict=True)), Fraction(0))
    return min(marks / part.marks, Fraction(1))


def credit_of(part: Part, award: Award) -> Fraction:
    return rubric_credit(part, award.points) if award.points else award.credit or Fraction(0)


def read_terms(text: str) -> tuple[Fraction, ...] | None:
    """The numbers in `1.5` or `1+0+2`. None if it is neither."""
    if not _TERMS.fullmatch(text):
        return None
    return tuple(Fraction(term.replace(",", ".")) for term in text.split("+") if term.strip())


def read_award(text: str, part: Part, out_of: Fraction, place: str) -> tuple[Fraction | None, tuple[Fraction, ...]]:
    """An award's credit and points, from one mark up to `out_of`, or a term for each point of the part's rubric.

    An empty text gives neither.
    """
    if not text:
        return None, ()
    terms, values = read_terms(text), [value for value, _ in part.mark_scheme()]
    if terms is None:
        raise RegquizError(f"{place}: the marks {text[:40]!r} cannot be read. Write them as 1.5, or as 1+0+2.")
    by_points = len(terms) > 1
    limits = values if by_points else [out_of]
    if len(limits) != len(terms) or any(term > most + _PRINTED_MARKS for term, most in zip(terms, limits, strict=True)):
        rubric = f", or a term for each point of the rubric, up to {' + '.join(map(marks_text, values))}"
        raise RegquizError(f"{place}: give one mark from 0 to {marks_text(out_of)}{rubric if len(values) > 1 else ''}.")
    shares = tuple(_share(term, most) for term, most in zip(terms, limits, strict=True))
    return (None, shares) if by_points else (shares[0], ())


def _share(marks: Fraction, most: Fraction) -> Fraction:
    if not marks:
        return Fraction(0)
    return Fraction(1) if marks >= most - _PRINTED_MARKS else marks / most


def decision_from(written: Written, part: Part, box: str, about: Listed, decimal: DecimalMark, place: str) -> Decision:
    """What a marker wrote about one answer, checked. `place` begins any message."""
    if written.read_as and written.marks:
        raise RegquizError(f"{place}: fill in either read_as or marks, not both.")
    if written.read_as and part.key.needs_marker:
        raise RegquizError(f"{place}: this is a written answer, so read_as does not settle it. Give marks.")
    if not is_blank(written.read_as):
        try:
            part.key.read(written.read_as, decimal)
        except Unreadable as problem:
            why = str(problem).rstrip(".")
            raise RegquizError(f"{place}: read_as does not settle it: {why}. Retype it, or give marks.") from None
    credit, points = read_award(written.marks, part, part.marks / part.box_count, place)
    return Decision(
        student=about.student_id,
        box=box,
        typed=about.typed,
        paper=about.paper,
        seen=about.seen,
        read_as=written.read_as,
        credit=credit,
        points=points,
        comment=written.comment,
        marker=written.marker,
        notes=written.notes,
    )


def award_text(award: Award, part: Part, out_of: Fraction) -> str:
    """As `read_award` reads it. Empty if it gives no marks."""
    if award.points:
        pairs = zip(award.points, part.mark_scheme(), strict=True)
        return "+".join(marks_text(share * value) for share, (value, _) in pairs)
    return "" if award.credit is None else marks_text(award.credit * out_of)


def award_reason(award: Award, part: Part) -> str:
    terms = f" ({award_text(award, part, part.marks).replace('+', ' + ')})" if len(award.points) > 1 else ""
    return f"Marked by a person{terms}. {award.comment}".rstrip()
