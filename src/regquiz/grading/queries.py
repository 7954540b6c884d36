"""The answers that need a person, or that a person has settled."""

import hashlib
from fractions import Fraction

from regquiz.collect.records import Written
from regquiz.decimals import marks_text
from regquiz.frozen import Frozen
from regquiz.model.paper import Part, Question


class Query(Frozen, frozen=True, kw_only=True):
    """One student's answer in one box. Those with the same `item` mean the same, and can be settled together."""

    item: str
    box: str
    number: str  # the box's, on this student's paper
    typed: str
    why: str
    student_id: str
    paper: str
    guide: str  # the key or the rubric
    out_of: Fraction
    seen: int = 0  # for the next decision on it
    written: Written = Written()  # what has been decided or noted so far


class Listed(Frozen, frozen=True):
    """One student's answer, as a marker was shown it."""

    student_id: str
    paper: str
    typed: str
    seen: int = 0


class Listing(Frozen, frozen=True):
    """What one row of the review sheet stood for when it was written. A spreadsheet may mangle the row's own cells."""

    box: str
    students: tuple[Listed, ...]
    has_one_key: bool  # whether they all have the same right answer, so that one mark can fit them all
    written: Written


def shared_context(question: Question, part: Part) -> str:
    """What must be equal on two papers for the same text to mean the same thing."""
    if part.key.needs_marker:
        return question.stem + part.prompt
    return "\0".join(option.words for option in part.shown_options)


def guides(part: Part) -> list[str]:
    """What a marker needs to know, for each box."""
    if part.key.needs_marker:
        return ["\n".join(f"[{marks_text(marks)}] {text}" for marks, text in part.mark_scheme())]
    return part.typed()


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()
