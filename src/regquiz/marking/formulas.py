"""Marking a formula by sampling it against the key."""

from regquiz import parsing
from regquiz.marking.mark import FULL, NOTHING, BoxMark, Mark, named
from regquiz.marking.reading import set_aside
from regquiz.model.keys import FormulaKey
from regquiz.model.paper import Part
from regquiz.parsing import DecimalMark, Unreadable


def mark_formula(part: Part, key: FormulaKey, text: str, decimal: DecimalMark) -> Mark:
    if parsing.is_blank(text):
        return Mark((set_aside(text),), part.marks)
    try:
        reading = parsing.read_formula(text, tuple(key.domains), decimal)
        difference = parsing.counterexample(key.formula, reading.value, key.domains)
    except Unreadable as problem:
        return Mark((set_aside(text, problem),), part.marks)
    if difference is None:
        return Mark((BoxMark(text, "correct", FULL, reading.text, "Equal to the key wherever tested."),), part.marks)
    box = BoxMark(text, "wrong", NOTHING, reading.text, str(difference))
    for mistake in part.mistakes:
        if mistake.formula and parsing.counterexample(mistake.formula, reading.value, key.domains) is None:
            box = box.earning(mistake.credit, f"{named(mistake)} {difference}")
            return Mark((box,), part.marks, mistake.name, mistake.feedback)
    return Mark((box,), part.marks)
